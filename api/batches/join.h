/* Makes one comparison of tables that hold a model each. */
#pragma once

#include "api/table/table.h"

/* Moves the scores and predictions of `added` into a new model of `joined`, which starts empty.
 * Rows are matched by their ids if both have them, and else by position. A row that one of them
 * lacks is refused, unless `drop_missing`. Free both tables afterwards, after a failure too. */
[[nodiscard]] bool table_join(context *ctx, table *joined, table *added, const char *name,
                              bool drop_missing);
