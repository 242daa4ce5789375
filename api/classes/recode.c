/* In-place passes over a table's rows. Each stops early, or is skipped, where it can. */
#include "api/classes/recode.h"

#include "api/classes/vocabulary.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_present(const table *batch, size_t row)
{
    return (!batch->weights.numbers || batch->weights.numbers[row] > 0) &&
           (!batch->counts.numbers || batch->counts.numbers[row] > 0);
}

bool find_used_labels(context *ctx, const table *batch, const table_column *column, label *found,
                      size_t *count)
{
    if (column->width == 0)
        return true;
    size_t unseen = column->levels.count;
    bool *seen = context_zeroed(ctx, unseen, sizeof *seen);
    if (!seen)
        return false;
    for (size_t row = 0; row < batch->rows && unseen > 0; row++) {
        cutline_label code = column->codes[row];
        if (!seen[code] && is_present(batch, row)) {
            seen[code] = true;
            found[(*count)++] = column->levels.items[code];
            unseen--;
        }
    }
    context_free(ctx, seen);
    return true;
}

size_t recode_labels(const table *batch, table_column *column, const uint32_t *map)
{
    cutline_label *codes = column->codes;
    size_t cells = batch->rows * column->width;
    bool complete = true, unchanged = true;
    for (size_t code = 0; code < column->levels.count; code++) {
        complete &= map[code] != LABEL_ABSENT;
        unchanged &= map[code] == code;
    }
    for (size_t i = 0; !complete && i < cells; i++)
        if (map[codes[i]] == LABEL_ABSENT && is_present(batch, i / column->width))
            return i;

    /* Half of all binary batches start with a positive row, and this loop is vectorised. */
    if (column->levels.count == 2 && map[0] == 1 && map[1] == 0)
        for (size_t i = 0; i < cells; i++)
            codes[i] ^= 1;
    else if (!unchanged)
        for (size_t i = 0; i < cells; i++)
            codes[i] = map[codes[i]] == LABEL_ABSENT ? 0 : (cutline_label)map[codes[i]];
    return NO_ROW;
}

size_t first_row_not_one_hot(const table *batch, const table_column *column)
{
    const cutline_label *bits = column->codes;
    for (size_t row = 0; row < batch->rows; row++, bits += column->width) {
        unsigned ones = 0;
        for (size_t i = 0; i < column->width; i++)
            ones += bits[i];
        if (ones != 1 && is_present(batch, row))
            return row;
    }
    return NO_ROW;
}

void collapse_one_hot(const table *batch, table_column *column)
{
    const cutline_label *bits = column->codes;
    for (size_t row = 0; row < batch->rows; row++, bits += column->width) {
        size_t position = 0;
        while (position + 1 < column->width && !bits[position])
            position++;
        column->codes[row] = (cutline_label)position;
    }
    column->width = 1;
}

bool reorder_columns(context *ctx, void *cells, size_t cell_size, size_t rows, size_t width,
                     const uint32_t *order)
{
    size_t in_place = 0;
    while (in_place < width && order[in_place] == in_place)
        in_place++;
    if (in_place == width)
        return true;

    char *copy = context_allocate(ctx, width, cell_size);
    if (!copy)
        return false;
    for (char *row = cells; rows-- > 0; row += width * cell_size) {
        memcpy(copy, row, width * cell_size);
        for (size_t i = in_place; i < width; i++)
            memcpy(row + order[i] * cell_size, copy + i * cell_size, cell_size);
    }
    context_free(ctx, copy);
    return true;
}

static bool any_outside_unit_range(const table_column *scores, size_t first_row, size_t end_row)
{
    size_t first = first_row * scores->width, end = end_row * scores->width;
    int outside = 0;
    if (!has_floats(scores))
        for (size_t i = first; i < end; i++)
            outside |= (scores->numbers[i] < 0) | (scores->numbers[i] > 1);
    else
        for (size_t i = first; i < end; i++)
            outside |= (scores->floats[i] < 0) | (scores->floats[i] > 1);
    return outside;
}

size_t first_row_outside_unit_range(const table *batch)
{
    /* Vector code needs longer runs than a narrow row. */
    enum { BLOCK_ROWS = 512 };
    const table_column *scores = &batch->scores;
    for (size_t first = 0; first < batch->rows; first += BLOCK_ROWS) {
        size_t end = first + BLOCK_ROWS < batch->rows ? first + BLOCK_ROWS : batch->rows;
        if (!any_outside_unit_range(scores, first, end))
            continue;
        for (size_t row = first; row < end; row++)
            if (any_outside_unit_range(scores, row, row + 1) && is_present(batch, row))
                return row;
    }
    return NO_ROW;
}

bool are_complements(const table *batch)
{
    const double slack = 0.02; /* for scores of two decimals, or of 16 bits */
    const double *wide = has_floats(&batch->scores) ? nullptr : batch->scores.numbers;
    const float *narrow = batch->scores.floats;
    for (size_t row = 0; row < batch->rows; row++) {
        double sum =
            wide ? wide[2 * row] + wide[2 * row + 1] : narrow[2 * row] + narrow[2 * row + 1];
        if (fabs(sum - 1) > slack && is_present(batch, row))
            return false;
    }
    return true;
}

/* A block that cannot be shrunk is still good. */
static void *shrink(context *ctx, void *block, size_t count, size_t size)
{
    void *smaller = context_resize(ctx, block, count, size);
    return smaller ? smaller : block;
}

void keep_score_column(context *ctx, table *batch, size_t positive)
{
    table_column *scores = &batch->scores;
    if (!has_floats(scores)) {
        for (size_t row = 0; row < batch->rows; row++)
            scores->numbers[row] = scores->numbers[2 * row + positive];
        scores->numbers = shrink(ctx, scores->numbers, batch->rows, sizeof(double));
    } else {
        for (size_t row = 0; row < batch->rows; row++)
            scores->floats[row] = scores->floats[2 * row + positive];
        scores->floats = shrink(ctx, scores->floats, batch->rows, sizeof(float));
    }
    scores->width = 1;
}

void keep_score_margin(context *ctx, table *batch, size_t positive)
{
    table_column *scores = &batch->scores;
    if (!has_floats(scores)) {
        for (size_t row = 0; row < batch->rows; row++) {
            const double *pair = &scores->numbers[2 * row];
            double margin = pair[positive] - pair[1 - positive];
            scores->numbers[row] = isfinite(margin) ? margin : copysign(DBL_MAX, margin);
        }
        scores->numbers = shrink(ctx, scores->numbers, batch->rows, sizeof(double));
    } else {
        /* A float would round the difference, and a double fits where the two floats were. */
        for (size_t row = 0; row < batch->rows; row++) {
            float *pair = &scores->floats[2 * row];
            double margin = (double)pair[positive] - (double)pair[1 - positive];
            memcpy(pair, &margin, sizeof margin);
        }
        scores->cell_size = sizeof(double);
    }
    scores->width = 1;
}

static void renumber_groups(table *batch, uint32_t *map, const label *sorted, size_t count)
{
    bool unchanged = true;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t code = label_set_find(&batch->groups.levels, &sorted[rank]);
        map[code] = rank;
        unchanged &= code == rank;
    }
    for (size_t row = 0; !unchanged && row < batch->rows; row++)
        batch->groups.categories[row] = map[batch->groups.categories[row]];
}

bool sort_groups(context *ctx, table *batch, label **sorted, size_t *count)
{
    const label_set *values = &batch->groups.levels;
    *count = 0;
    *sorted = context_allocate(ctx, values->count, sizeof **sorted);
    uint32_t *map = *sorted ? context_zeroed(ctx, values->count, sizeof *map) : nullptr;
    if (!map)
        return false;
    for (size_t row = 0; row < batch->rows && *count < values->count; row++) {
        uint32_t code = batch->groups.categories[row];
        if (!map[code])
            (*sorted)[(*count)++] = values->items[code];
        map[code] = 1;
    }
    qsort(*sorted, *count, sizeof **sorted, label_order);
    renumber_groups(batch, map, *sorted, *count);
    context_free(ctx, map);
    return true;
}
