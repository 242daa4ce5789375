/* The differences between two models as a line of a table, in cells that any writer can lay out. */
#pragma once

#include "api/output/prose.h"

constexpr size_t MOST_PAIR_COLUMNS = 5;

typedef struct pair_cell {
    const char *heading;
    figure value;
    const cutline_interval *interval; /* NULL in a column that has none */
} pair_cell;

/* The cells end with one that has no heading. All pairs of a comparison have the same columns. */
typedef struct pair_line {
    pair_cell cells[MOST_PAIR_COLUMNS + 1];
} pair_line;

pair_line pair_line_of(const evaluation *result, const cutline_pair *pair);

/* Whether the table, or the sentence of a test, shows any. */
bool pairs_have_intervals(const evaluation *result);
