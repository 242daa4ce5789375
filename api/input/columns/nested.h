/* Columns whose rows are arrays. What those mean is decided once all columns are read. */
#pragma once

#include "api/input/columns/column.h"

/* The cells of one row. A ragged column holds these, and has the values in its `items`. */
typedef struct row_extent {
    uint32_t first, length; /* COLUMN_MISSING in both for a missing row */
} row_extent;

/* Of the column's rows, whichever way they were begun. */
row_shape column_shape(const column *self);

/* Where a row's cells are, in the column or in its `items`. */
row_extent column_row_extent(const column *self, size_t row);

/* For a column whose rows all have this shape. */
[[nodiscard]] bool column_set_shape(column *self, const row_shape *shape);

/* Claims a row of any shape. One that differs from those before makes the column ragged, or is
 * refused if no option could allow that. Gives the column that holds the row's cells, and the
 * index of the first. */
[[nodiscard]] bool column_begin_nested_row(column *self, size_t row, const row_shape *shape,
                                           column **holder, size_t *first_cell);

/* For a ragged column that nothing allows. Returns false. */
bool column_refuse_ragged(const column *self);

/* Gives the column these cells in place of its own, and ends its raggedness. */
void column_replace_cells(column *self, void *cells, size_t rows, size_t width);
