/* The worst rows as a table for people, in cells that any writer can lay out. */
#pragma once

#include "api/output/prose.h"

constexpr size_t MOST_WORST_COLUMNS = 6;

/* Its cells end with NULL. It must not move, since they may point into `figures`. */
typedef struct worst_line {
    const char *cells[MOST_WORST_COLUMNS + 1];
    figure figures[3];
} worst_line;

/* Line 0 has the headings, and line i the report's i-th worst row. */
void worst_line_fill(worst_line *line, const evaluation *result, const cutline_report *report,
                     size_t index);
