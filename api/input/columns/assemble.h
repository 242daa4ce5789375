/* Turns a builder's finished columns into a table. */
#pragma once

#include "api/input/columns/builder.h"

/* Moves the values out of the builder. On failure `batch` is empty. */
[[nodiscard]] bool assemble_table(builder *columns, table *batch);
