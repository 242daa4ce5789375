/* The passes over a table's rows that bring it into the library's shape, all in place.
 * A row of weight or count 0 is absent: whatever it holds is neither seen nor refused. */
#pragma once

#include "api/table/table.h"

constexpr size_t NO_ROW = SIZE_MAX;

/* How far rounding may take a probability outside [0, 1]. */
constexpr double PROBABILITY_SLACK = 1e-6;

static inline bool row_is_present(const table *batch, size_t row)
{
    return (!batch->weights.numbers || batch->weights.numbers[row] > 0) &&
           (!batch->counts.numbers || batch->counts.numbers[row] > 0);
}

/* Whether some row of a column of single labels has this one. */
bool column_has_label(const table *batch, const table_column *column, const label *wanted);

/* Appends to `found` each of the column's labels that some row has. There must be room for all. */
[[nodiscard]] bool find_used_labels(context *ctx, const table *batch, const table_column *column,
                                    label *found, size_t *count);

/* Replaces each code by map[code]. Where that is LABEL_ABSENT for some row, changes nothing and
 * returns the index of the first such cell; else NO_ROW. It spoils the map. */
size_t recode_labels(const table *batch, table_column *column, uint32_t *map);

/* For rows of 0 and 1: the first without exactly one 1, or NO_ROW. */
size_t first_row_not_one_hot(const table *batch, const table_column *column);

/* Whether some rows of labels have no unknown cell, and each of those has exactly one 1. */
bool known_rows_are_one_hot(const table *batch);

/* Replaces each one-hot row by the position of its 1. */
void collapse_one_hot(const table *batch, table_column *column);

/* Moves column i of a row-major matrix to column order[i]. */
[[nodiscard]] bool reorder_columns(context *ctx, void *cells, size_t cell_size, size_t rows,
                                   size_t width, const uint32_t *order);

size_t first_row_outside_unit_range(context *ctx, const table *batch);

/* Whether the scores sum to about 1 in every row. */
bool rows_sum_to_one(const table *batch);

/* Replaces the score s by 1 - s in each row whose recoded prediction is 0. */
void complement_where_negative(table *batch);

/* Both leave one of two score columns: the positive's, or the positive's minus the other. */
void keep_score_column(context *ctx, table *batch, size_t positive);
void keep_score_margin(context *ctx, table *batch, size_t positive);

/* Numbers the groups that have rows in label_order, and gives their labels; context_free those. */
[[nodiscard]] bool sort_groups(context *ctx, table *batch, label **sorted, size_t *count);
