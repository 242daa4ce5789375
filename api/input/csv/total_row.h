/* A spreadsheet's last row often sums the others, and would pass for one more case. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/csv/fields.h"

typedef struct total_row {
    char word[16]; /* as the row spells it; empty if it is no such row */
    int64_t line;
} total_row;

/* Looks for a word such as Total in the fields that have no role. `shift` fields come before the
 * first column's. */
total_row total_row_find(const builder *columns, field_walk line, size_t shift);

/* The same for the row that ends at the window's `at`. */
total_row total_row_find_before(const builder *columns, const window *text, char separator,
                                size_t shift);

/* Refuses the last of `rows` rows if it is a total, unless it is dropped for a missing value. */
[[nodiscard]] bool total_row_check(const total_row *last, const builder *columns, size_t rows);
