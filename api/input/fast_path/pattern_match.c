/* Reads the records that share a learned layout. */
#include "api/input/fast_path/pattern_values.h"
#include "api/input/scan/json_syntax.h"

/* ---- Records -------------------------------------------------------------------------------- */

ALWAYS_INLINE const char *match_step(matcher *self, const step *current, const char *at, size_t row)
{
    at = match_value(self, current, at, row);
    return RARELY(!at) ? nullptr : match_literal(&current->after, at, self->end);
}

static void match_records(const pattern *layout, text_range *part, const char *end)
{
    numeral queue[DECIMAL_QUEUE];
    matcher self = {layout, end, queue, queue};
    const step *first = layout->steps, *last = first + layout->step_count;
    text_range run = *part;
    for (; run.at < run.stop && run.row < run.row_limit; run.row++) {
        const char *next = match_literal(&layout->lead, run.at, end);
        for (const step *current = first; next && current < last; current++)
            next = match_step(&self, current, next, run.row);
        if (RARELY(!next))
            break;
        run.at = next;
    }
    flush(&self);
    *part = run;
}

const char *pattern_match_around(const pattern *self, const char *at, const char *end, size_t row,
                                 new_label *found)
{
    numeral queue[DECIMAL_QUEUE];
    matcher state = {self, end, queue, queue};
    *found = (new_label){};
    at = match_literal(&self->lead, at, end);
    for (const step *current = self->steps; at && current < self->steps + self->step_count;
         current++) {
        const char *next = match_value(&state, current, at, row);
        if (!next && current->kind == STEP_LABEL && !found->place &&
            (next = self->skip(at, end, self->separator)))
            *found = (new_label){current, {at, (size_t)(next - at)}};
        at = next ? match_literal(&current->after, next, end) : nullptr;
    }
    flush(&state);
    return found->place ? at : nullptr;
}

/* ---- Row objects in any order --------------------------------------------------------------- */

/* What follows a member is not known, so only the grammar can tell where a bare label ends. */
ALWAYS_INLINE const char *match_last_value(matcher *self, const step *last, const char *at,
                                           size_t row)
{
    if (last->kind != STEP_LABEL || *at == '"')
        return match_value(self, last, at, row);
    json_fault fault;
    const char *next = json_scan_value(at, &fault);
    uint32_t code = next ? look_up(&last->target->spellings, at, next) : DICTIONARY_ABSENT;
    return store_code(last, code, last->cells + row * last->row_size, next);
}

ALWAYS_INLINE const char *match_member(matcher *self, const member *used, const char *at,
                                       size_t row)
{
    const step *current = self->layout->steps + used->first;
    const step *last = self->layout->steps + used->last;
    for (; at && current < last; current++)
        at = match_step(self, current, at, row);
    at = at ? match_last_value(self, last, at, row) : nullptr;
    return at ? match_literal(&used->closing, at, self->end) : nullptr;
}

ALWAYS_INLINE const char *match_unused(const pattern *layout, const char *at)
{
    json_fault fault;
    span key;
    at = json_scan_key(at, &key, &fault);
    if (!at || look_up(layout->unused_keys, key.at, key.at + key.length) == DICTIONARY_ABSENT)
        return nullptr;
    return json_scan_value(at, &fault);
}

/* `awaited` has a bit for each member that the object has not had yet. */
ALWAYS_INLINE const char *match_any_member(matcher *self, uint64_t *awaited, const char *at,
                                           size_t row)
{
    for (uint64_t left = *awaited; left; left &= left - 1) {
        const member *used = &self->layout->members[__builtin_ctzll(left)];
        const char *values = match_literal(&used->opening, at, self->end);
        if (values) {
            *awaited ^= left & -left;
            return match_member(self, used, values, row);
        }
    }
    return match_unused(self->layout, at);
}

/* As in match_missing. */
static bool leave_missing(const pattern *layout, uint64_t absent, size_t row)
{
    for (; absent; absent &= absent - 1) {
        const step *first = &layout->steps[layout->members[__builtin_ctzll(absent)].first];
        if (first->target->first_missing == SIZE_MAX)
            return false;
        memset(first->cells + row * first->row_size, 0xFF, first->row_size);
    }
    return true;
}

ALWAYS_INLINE const char *match_object(matcher *self, const char *at, size_t row)
{
    const pattern *layout = self->layout;
    uint64_t awaited = (UINT64_C(1) << layout->member_count) - 1;
    for (char before = '{'; *at == before; before = ',') {
        if (!(at = match_any_member(self, &awaited, json_scan_space(at + 1), row)))
            return nullptr;
        at = json_scan_space(at);
        if (*at == '}' && (!awaited || leave_missing(layout, awaited, row)))
            return match_literal(&layout->gap, at + 1, self->end);
    }
    return nullptr;
}

static void match_objects(const pattern *layout, text_range *part, const char *end)
{
    numeral queue[DECIMAL_QUEUE];
    matcher self = {layout, end, queue, queue};
    text_range run = *part;
    for (; run.at < run.stop && run.row < run.row_limit; run.row++) {
        const char *next = match_object(&self, run.at, run.row);
        if (!next)
            break;
        run.at = next;
    }
    flush(&self);
    *part = run;
}

void pattern_match(const pattern *self, text_range *part, const char *end)
{
    pattern_match_batches(self, part, end);
    match_records(self, part, end);
    if (self->member_count)
        match_objects(self, part, end);
}
