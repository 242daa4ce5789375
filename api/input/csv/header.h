/* Finds where a table starts: its separator, and its header or else its first row. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/csv/fields.h"

typedef struct table_start {
    field_walk line;
    bool is_header;
    size_t labels_position; /* where two unnamed columns showed which is which; else 0 */
} table_start;

/* If no line names the columns that are needed, and the first is no row either, it gives the
 * likeliest header. */
[[nodiscard]] progress find_table_start(const builder *columns, const window *text,
                                        table_start *found);
