/* Brings columns of arrays into the shape of a table: a row for each case. */
#pragma once

#include "api/input/columns/builder.h"

/* The used columns must have one length, which `*rows` holds before and after. */
[[nodiscard]] bool reshape_columns(builder *columns, size_t *rows);
