/* Puts one field into a row of a column, and teaches it to the fast path. */
#pragma once

#include "api/input/csv/decimal_mark.h"
#include "api/input/fast_path/records.h"

typedef struct csv_cells {
    records sequence; /* whose layout has the separator */
    decimal_mark mark;
    scratch space;
} csv_cells;

/* A field's text, which lasts until the next call. */
[[nodiscard]] bool csv_unquote(csv_cells *self, span field, span *text, bool *quoted);

/* Fills the sequence's next row. `target` is NULL for a field that no column has. */
[[nodiscard]] bool csv_put_field(csv_cells *self, column *target, span field);

/* Fills a claimed cell of a column with one label in each row. */
[[nodiscard]] bool csv_put_label(csv_cells *self, column *target, span field);
