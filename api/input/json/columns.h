/* {"labels": [...], "scores": [...], "cost_ratio": 10} */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/scan/window.h"

/* `columns` must outlive the reader. */
[[nodiscard]] parser *json_columns_open(builder *columns);
