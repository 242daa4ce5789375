/* Copies the rows of an Arrow array into a column: single values, lists or Spark's vectors. */
#pragma once

#include "api/input/arrow/array.h"
#include "api/input/columns/builder.h"

/* Refuses a type that cannot be read, and chooses the size of the column's cells. */
[[nodiscard]] bool arrow_prepare_column(const builder *columns, column *target,
                                        const struct ArrowSchema *schema);

/* Fills the column from `first_row` on with a range of the array. */
[[nodiscard]] bool arrow_put_rows(column *target, size_t first_row, const arrow_array *array,
                                  arrow_range range);
