/* Copies single values of an Arrow array into a column. */
#pragma once

#include "api/input/arrow/array.h"

/* Fills claimed cells from a range of an array whose kind comes before ARROW_LIST. */
[[nodiscard]] bool arrow_put_cells(column *target, size_t first_cell, const arrow_array *values,
                                   arrow_range range);
