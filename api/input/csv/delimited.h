/* CSV and its relatives. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/scan/window.h"

/* `columns` must outlive the reader. */
[[nodiscard]] parser *delimited_open(builder *columns);
