/* The readers of text. Each fills `columns`, which must outlive it. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/scan/window.h"

/* {"labels": [...], "scores": [...], "cost_ratio": 10} */
parser *json_columns_open(builder *columns);

/* [{"label": 1, "score": 0.8}, ...], or such objects one after another. */
parser *json_rows_open(builder *columns);

/* Whether the object that starts the window is a row, rather than an object of columns. */
bool json_rows_detect(const builder *columns, const window *text, bool *is_row);

/* CSV and its relatives. */
parser *delimited_open(builder *columns);
