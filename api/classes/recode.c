/* In-place passes over a table's rows. Each stops early, or is skipped, where it can. */
#include "api/classes/recode.h"

#include "api/base/number.h"
#include "api/classes/vocabulary.h"
#include "api/table/relabel.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
        if (!seen[code] && row_is_present(batch, row)) {
            seen[code] = true;
            if (strcmp(column->levels.items[code].text, UNLABELLED_TEXT) != 0)
                found[(*count)++] = column->levels.items[code];
            unseen--;
        }
    }
    context_free(ctx, seen);
    return true;
}

bool column_has_label(const table *batch, const table_column *column, const label *wanted)
{
    uint32_t code = label_set_find(&column->levels, wanted);
    for (size_t row = 0; code != LABEL_ABSENT && row < batch->rows; row++)
        if (column->codes[row] == code && row_is_present(batch, row))
            return true;
    return false;
}

size_t recode_labels(const table *batch, table_column *column, uint32_t *map)
{
    cutline_label *codes = column->codes;
    size_t cells = batch->rows * column->width;
    bool complete = true;
    for (size_t code = 0; code < column->levels.count; code++)
        complete &= map[code] != LABEL_ABSENT;
    for (size_t i = 0; !complete && i < cells; i++)
        if (map[codes[i]] == LABEL_ABSENT && row_is_present(batch, i / column->width))
            return i;

    for (size_t code = 0; code < column->levels.count; code++)
        map[code] = map[code] == LABEL_ABSENT ? 0 : map[code];
    relabel_by_map((label_cells){codes, cells, sizeof *codes}, map, column->levels.count);
    return NO_ROW;
}

size_t first_row_not_one_hot(const table *batch, const table_column *column)
{
    const cutline_label *bits = column->codes;
    for (size_t row = 0; row < batch->rows; row++, bits += column->width) {
        unsigned ones = 0;
        for (size_t i = 0; i < column->width; i++)
            ones += bits[i];
        if (ones != 1 && row_is_present(batch, row))
            return row;
    }
    return NO_ROW;
}

bool known_rows_are_one_hot(const table *batch)
{
    const cutline_label *bits = batch->labels.codes;
    bool any_known = false;
    for (size_t row = 0; row < batch->rows; row++, bits += batch->labels.width) {
        uint64_t sum = 0;
        for (size_t i = 0; i < batch->labels.width; i++)
            sum += bits[i];
        any_known |= sum < CUTLINE_NO_LABEL;
        if (sum != 1 && sum < CUTLINE_NO_LABEL && row_is_present(batch, row))
            return false;
    }
    return any_known;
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

static bool any_outside_unit_range(const void *column, size_t first, size_t end)
{
    const table_column *scores = column;
    constexpr double LOW = -PROBABILITY_SLACK;
    constexpr double HIGH = 1 + PROBABILITY_SLACK;
    int outside = 0;
    if (!has_floats(scores))
        for (size_t i = first; i < end; i++)
            outside |= (scores->numbers[i] < LOW) | (scores->numbers[i] > HIGH);
    else
        for (size_t i = first; i < end; i++)
            outside |= (scores->floats[i] < (float)LOW) | (scores->floats[i] > (float)HIGH);
    return outside;
}

size_t first_row_outside_unit_range(context *ctx, const table *batch)
{
    const table_column *scores = &batch->scores;
    const size_t width = scores->width;
    if (!context_any(ctx, batch->rows * width, any_outside_unit_range, scores))
        return NO_ROW;
    for (size_t row = 0; row < batch->rows; row++)
        if (any_outside_unit_range(scores, row * width, (row + 1) * width) &&
            row_is_present(batch, row))
            return row;
    return NO_ROW;
}

bool rows_sum_to_one(const table *batch)
{
    const table_column *scores = &batch->scores;
    /* For scores of two decimals, or of 16 bits. */
    const double slack = 0.01 + 0.005 * (double)scores->width;
    for (size_t row = 0, cell = 0; row < batch->rows; row++) {
        double sum = 0;
        for (size_t i = 0; i < scores->width; i++)
            sum += cell_number(scores, cell++);
        if (fabs(sum - 1) > slack && row_is_present(batch, row))
            return false;
    }
    return true;
}

void complement_where_negative(table *batch)
{
    const cutline_label *predicted = batch->predictions.codes;
    table_column *scores = &batch->scores;
    column_make_writable(batch, scores);
    if (has_floats(scores))
        for (size_t row = 0; row < batch->rows; row++)
            scores->floats[row] = predicted[row] ? scores->floats[row] : 1 - scores->floats[row];
    else
        for (size_t row = 0; row < batch->rows; row++)
            scores->numbers[row] = predicted[row] ? scores->numbers[row] : 1 - scores->numbers[row];
}

/* A block that cannot be shrunk is still good. */
static void *shrink(context *ctx, void *block, size_t count, size_t size)
{
    void *smaller = context_resize(ctx, block, count, size);
    return smaller ? smaller : block;
}

/* Gives the cells as they are, and has the column take the room where they are borrowed. */
static table_column begin_rewriting(table_column *column)
{
    table_column before = *column;
    column->cells = column->room ? column->room : column->cells;
    column->room = nullptr;
    return before;
}

void keep_score_column(context *ctx, table *batch, size_t positive)
{
    table_column *scores = &batch->scores;
    const table_column pairs = begin_rewriting(scores);
    if (!has_floats(scores)) {
        for (size_t row = 0; row < batch->rows; row++)
            scores->numbers[row] = pairs.numbers[2 * row + positive];
        scores->numbers = shrink(ctx, scores->numbers, batch->rows, sizeof(double));
    } else {
        for (size_t row = 0; row < batch->rows; row++)
            scores->floats[row] = pairs.floats[2 * row + positive];
        scores->floats = shrink(ctx, scores->floats, batch->rows, sizeof(float));
    }
    scores->width = 1;
}

void keep_score_margin(context *ctx, table *batch, size_t positive)
{
    table_column *scores = &batch->scores;
    const table_column pairs = begin_rewriting(scores);
    if (!has_floats(scores)) {
        for (size_t row = 0; row < batch->rows; row++) {
            const double *pair = &pairs.numbers[2 * row];
            double margin = pair[positive] - pair[1 - positive];
            scores->numbers[row] = isfinite(margin) ? margin : copysign(DBL_MAX, margin);
        }
        scores->numbers = shrink(ctx, scores->numbers, batch->rows, sizeof(double));
    } else {
        /* A float would round the difference, and a double fits where the two floats were. */
        for (size_t row = 0; row < batch->rows; row++) {
            const float *pair = &pairs.floats[2 * row];
            double margin = (double)pair[positive] - (double)pair[1 - positive];
            memcpy(&scores->floats[2 * row], &margin, sizeof margin);
        }
        scores->cell_size = sizeof(double);
    }
    scores->width = 1;
}

/* The value of a label that is a number, or text such as "007"; else NaN. */
static double numeral_value(const label *group)
{
    const char *end = group->text + strlen(group->text);
    double number;
    bool numeral = end > group->text && number_parse(group->text, end, &number) == end;
    return numeral && isfinite(number) ? number : NAN;
}

/* Months from "01" to 12 are one series, so all of it is ordered by value and reported as text. */
static void sort_as_numerals_if_any(label *groups, size_t count)
{
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        double number = groups[i].kind == LABEL_TEXT ? numeral_value(&groups[i]) : NAN;
        if (!isnan(number))
            groups[i] = (label){LABEL_NUMBER, groups[i].text, number};
        any |= !isnan(number);
    }
    qsort(groups, count, sizeof *groups, label_order);
    for (size_t i = 0; any && i < count && groups[i].kind == LABEL_NUMBER; i++)
        groups[i] = (label){LABEL_TEXT, groups[i].text, 0};
}

bool sort_groups(context *ctx, table *batch, label **sorted, size_t *count)
{
    const label_set *levels = &batch->groups.levels;
    uint32_t *codes = batch->groups.categories;
    *count = 0;
    *sorted = context_allocate(ctx, levels->count, sizeof **sorted);
    uint32_t *map = *sorted ? context_zeroed(ctx, levels->count, sizeof *map) : nullptr;
    if (!map)
        return false;
    for (size_t row = 0; row < batch->rows && *count < levels->count; row++) {
        if (!map[codes[row]])
            (*sorted)[(*count)++] = levels->items[codes[row]];
        map[codes[row]] = true;
    }
    sort_as_numerals_if_any(*sorted, *count);
    for (uint32_t rank = 0; rank < *count; rank++)
        map[label_set_find(levels, &(*sorted)[rank])] = rank;
    relabel_by_map((label_cells){codes, batch->rows, sizeof *codes}, map, levels->count);
    context_free(ctx, map);
    return true;
}
