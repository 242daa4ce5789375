/* Taken one by one, each value has to wait until the one before it has shown where it ends. So the
 * starts of many records are guessed from their anchors, and each step is taken in all of them at
 * once. They count as far as each turns out to end where the next was guessed to start. */
#include "api/input/fast_path/pattern_values.h"

/* Batches start small, so that a wrong guess wastes no more work than the right ones have saved. */
static constexpr size_t FIRST_BATCH = 4;

/* How far to look for each record's anchor. It may never come again. */
static constexpr size_t REACH = 1024;

typedef struct batch {
    size_t row, count; /* `count` shrinks to the first record that does not match */
    const char *at[DECIMAL_QUEUE];
    const char *value_end[DECIMAL_QUEUE];
} batch;

static size_t match_literals(const literal wanted, const char *const *from, const char **to,
                             size_t count, const char *end)
{
    size_t i = 0;
    while (i < count && (to[i] = match_literal(&wanted, from[i], end)))
        i++;
    return i;
}

/* Inlined with a constant `kind`, so that each has a loop of its own. */
ALWAYS_INLINE void match_each(matcher *self, step current, step_kind kind, batch *some)
{
    current.kind = kind;
    size_t i = 0;
    for (const size_t count = some->count, row = some->row; i < count; i++) {
        const char *next = match_value(self, &current, some->at[i], row + i);
        if (RARELY(!next || !(some->at[i] = match_literal(&current.after, next, self->end))))
            break;
    }
    some->count = i;
}

static void match_numbers(matcher *self, const step *current, batch *some)
{
    const size_t row_size = current->row_size;
    const char follower = *current->after.text.at;
    size_t count = some->count;
    double values[DECIMAL_QUEUE];
    char *cells = current->cells + some->row * row_size;
    bool in_place = row_size == sizeof(double) && count == DECIMAL_QUEUE;
    uint64_t left =
        decimal_read_batch(&(decimal_batch){some->at, count, current->style.mark, follower,
                                            some->value_end, in_place ? (double *)cells : values});
    for (size_t i = 0; !in_place && i < count; i++)
        memcpy(cells + i * row_size, values + i, sizeof(double));
    for (size_t i = 0; current->kind == STEP_CHECKED_NUMBER && i < count; i++)
        if (!(left >> i & 1) && !suits_role(current, some->at[i], some->value_end[i]))
            left |= UINT64_C(1) << i;
    for (; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctzll(left);
        some->value_end[i] = match_value(self, current, some->at[i], some->row + i);
        if (!some->value_end[i] || *some->value_end[i] != follower) {
            count = i;
            break;
        }
    }
    if (current->after.text.length != 1)
        count = match_literals(current->after, some->value_end, some->at, count, self->end);
    else
        for (size_t i = 0; i < count; i++)
            some->at[i] = some->value_end[i] + 1;
    some->count = count;
}

static void match_batch(matcher *self, const char *const *starts, batch *some)
{
    const pattern *layout = self->layout;
    if (layout->lead.text.length)
        some->count = match_literals(layout->lead, starts, some->at, some->count, self->end);
    else
        memcpy(some->at, starts, some->count * sizeof *starts);
    for (const step *current = layout->steps; current < layout->steps + layout->step_count;
         current++) {
        if (current->kind == STEP_NUMBER || current->kind == STEP_CHECKED_NUMBER)
            match_numbers(self, current, some);
        else if (current->kind == STEP_DIGIT)
            match_each(self, *current, STEP_DIGIT, some);
        else if (current->kind == STEP_LABEL)
            match_each(self, *current, STEP_LABEL, some);
        else
            match_each(self, *current, current->kind, some);
    }
    flush(self);
    if (memcmp(some->at, starts + 1, some->count * sizeof *starts) == 0)
        return;
    size_t good = 0;
    while (good < some->count && some->at[good] == starts[good + 1])
        good++;
    some->count = good;
}

/* Gives the number of records, and one start more. */
static size_t guess_starts(const pattern *layout, const text_range *part, size_t most,
                           const char **starts)
{
    const size_t after = layout->after_anchor;
    if (part->at >= part->stop || (size_t)(part->stop - part->at) <= after)
        return 0;
    size_t room = part->row_limit - part->row, length = (size_t)(part->stop - part->at) - after;
    const char *last = part->at + (length < most * REACH ? length : most * REACH);
    size_t count =
        bytes_list(part->at, last, layout->anchor, starts + 1, most < room ? most : room);
    starts[0] = part->at;
    for (size_t i = 1; after && i <= count; i++)
        starts[i] += after;
    return count;
}

void pattern_match_batches(const pattern *layout, text_range *part, const char *end)
{
    if (pattern_is_list_of_digits(layout)) {
        pattern_match_digits(layout, part);
        return;
    }
    numeral queue[DECIMAL_QUEUE];
    matcher self = {layout, end, queue, queue};
    const char *starts[1 + DECIMAL_QUEUE + BYTES_MARGIN];
    batch some;
    bool going = layout->anchors == 1;
    for (size_t size = FIRST_BATCH; going; size = size < DECIMAL_QUEUE ? 2 * size : size) {
        some.row = part->row;
        if (!(some.count = guess_starts(layout, part, size, starts)))
            return;
        match_batch(&self, starts, &some);
        part->at = starts[some.count];
        part->row += some.count;
        going = some.count == size;
    }
}
