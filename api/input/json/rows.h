/* [{"label": 1, "score": 0.8}, ...], or such objects one after another. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/scan/window.h"

/* `columns` must outlive the reader. */
[[nodiscard]] parser *json_rows_open(builder *columns);

/* Whether the object that starts the window is a row, rather than an object of columns. */
[[nodiscard]] bool json_rows_detect(const builder *columns, const window *text, bool *is_row);
