#include "api/batches/condense.h"

#include <string.h>

/* A pair takes two codes and a double, which is as much as this many rows. */
static constexpr size_t ROWS_PER_PAIR = 3;

/* Few rows over many classes hardly repeat, and would not repay a square of counters. */
static constexpr size_t MOST_COUNTERS_PER_ROW = 32;

bool table_is_condensable(const table *batch)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        if (which != ROLE_COUNTS &&
            batch->columns[which].width != (which == ROLE_LABELS || which == ROLE_PREDICTIONS))
            return false;
    if (unlabelled_level(batch) != LABEL_ABSENT) /* the library counts such rows one by one */
        return false;
    if (!batch->repeats)
        return batch->counts.width == 0;
    return memcmp(batch->counts.numbers, batch->repeats, batch->rows * sizeof(double)) == 0;
}

static void count_pairs(const table *batch, uint64_t *counters)
{
    const cutline_label *labels = batch->labels.codes, *predictions = batch->predictions.codes;
    const size_t side = batch->predictions.levels.count;
    for (size_t row = 0; row < batch->rows; row++)
        counters[labels[row] * side + predictions[row]] +=
            batch->repeats ? (uint64_t)batch->repeats[row] : 1;
}

static bool replace_rows(context *ctx, table *batch, const uint64_t *counters, size_t pairs)
{
    double *repeats = context_allocate(ctx, pairs, sizeof *repeats);
    double *counts = repeats ? context_allocate(ctx, pairs, sizeof *counts) : nullptr;
    if (!counts) {
        context_free(ctx, repeats);
        return false;
    }
    const size_t side = batch->predictions.levels.count;
    for (size_t cell = 0, row = 0; row < pairs; cell++) {
        if (counters[cell] == 0)
            continue;
        batch->labels.codes[row] = (cutline_label)(cell / side);
        batch->predictions.codes[row] = (cutline_label)(cell % side);
        counts[row] = repeats[row] = (double)counters[cell];
        row++;
    }
    context_free(ctx, batch->repeats);
    context_free(ctx, batch->counts.numbers);
    batch->rows = pairs;
    batch->repeats = repeats;
    batch->counts.width = 1;
    batch->counts.cell_size = sizeof *counts;
    batch->counts.numbers = counts;
    return true;
}

bool table_condense(context *ctx, table *batch)
{
    size_t cells = batch->labels.levels.count * batch->predictions.levels.count;
    if (!table_is_condensable(batch) || cells / MOST_COUNTERS_PER_ROW > batch->rows)
        return true;
    uint64_t *counters = context_zeroed(ctx, cells, sizeof *counters);
    if (!counters)
        return false;
    count_pairs(batch, counters);
    size_t pairs = 0;
    for (size_t cell = 0; cell < cells; cell++)
        pairs += counters[cell] > 0;
    bool done = (!batch->repeats && pairs * ROWS_PER_PAIR >= batch->rows) ||
                replace_rows(ctx, batch, counters, pairs);
    context_free(ctx, counters);
    return done;
}
