/* Reads the records that share a learned layout. */
#include "api/input/json_syntax.h"
#include "api/input/pattern.h"
#include "api/input/row_keys.h"

/* ---- Values --------------------------------------------------------------------------------- */

ALWAYS_INLINE bool starts_like(const literal *wanted, const char *at)
{
    return !(~bytes_where((byte_vector)(bytes_load(at) == wanted->head)) & wanted->head_bits);
}

/* As dictionary_head_of and dictionary_find, for text with a margin. */

ALWAYS_INLINE dictionary_head head_of(const char *at, const char *end)
{
    return (dictionary_head)(bytes_load(at) & bytes_prefix_mask((size_t)(end - at)));
}

ALWAYS_INLINE uint32_t look_up(const dictionary *map, const char *at, const char *end)
{
    return dictionary_find_by_head(map, head_of(at, end), at, (size_t)(end - at));
}

/* Each of these gives the end of what it read, or NULL if that is not what the pattern has. */

ALWAYS_INLINE const char *match_literal(const literal *wanted, const char *at, const char *end)
{
    size_t length = wanted->text.length;
    if (RARELY(!starts_like(wanted, at)))
        return NULL;
    if (length > 16 && (end - at < (ptrdiff_t)length || memcmp(at, wanted->text.at, length) != 0))
        return NULL;
    return at + length;
}

ALWAYS_INLINE const char *store_code(const step *current, uint32_t code, char *cell,
                                     const char *next)
{
    if (RARELY(code == DICTIONARY_ABSENT))
        return NULL;
    if (current->target->cell_size == sizeof(cutline_label))
        *(cutline_label *)cell = (cutline_label)code;
    else
        *(uint32_t *)cell = code;
    return next;
}

/* Where a label or key ends, if it is simple. Only a spelling that the format's reader has
 * accepted is in the dictionary, so a wrong guess finds nothing. */
ALWAYS_INLINE const char *spelling_end(const step *current, const char *at, const char *end)
{
    if (*at == '"')
        return bytes_find(at + 1, end, '"', '"', '"') + 1;
    unsigned char stop = (unsigned char)*current->after.text.at;
    return bytes_find(at, end, stop, stop, stop);
}

ALWAYS_INLINE const char *match_label(const step *current, const char *at, const char *end,
                                      char *cell)
{
    const char *next = spelling_end(current, at, end);
    return store_code(current, look_up(&current->target->spellings, at, next), cell, next);
}

/* Scanned numbers wait in `queue`, from where `next` says, until it is full. */
typedef struct matcher {
    const pattern *layout;
    const char *end;
    numeral *queue, *next;
} matcher;

ALWAYS_INLINE void flush(matcher *self)
{
    decimal_convert(self->queue, (size_t)(self->next - self->queue));
    self->next = self->queue;
}

ALWAYS_INLINE const char *match_number(matcher *self, const step *current, const char *at,
                                       char *cell)
{
    if (RARELY(self->next == self->queue + DECIMAL_QUEUE))
        flush(self);
    return decimal_scan(at, current->style, (double *)cell, &self->next);
}

/* Once the column has taken one missing value, it takes any. */
static const char *match_missing(const pattern *layout, const step *current, const char *at,
                                 char *cell)
{
    static const span words[] = {{"null", 4}, {"NaN", 3}, {"NA", 2}, {"nan", 3}, {"", 0}};
    size_t count = current->style.strict ? 2 : layout->separator == ' ' ? 4 : 5;
    for (size_t i = 0; i < count && current->target->first_missing != SIZE_MAX; i++) {
        if (memcmp(at, words[i].at, words[i].length) == 0) {
            *(double *)cell = NAN;
            return at + words[i].length;
        }
    }
    return NULL;
}

/* Most weights and counts show by their spelling that they are allowed. */
static bool is_amount(const step *current, const char *at, const char *next)
{
    role which = current->target->role;
    double value;
    return (which == ROLE_WEIGHTS ? *at != '-' : at + bytes_leading_digits(at) == next) ||
           (decimal_read(at, current->style.mark, &value) && column_accepts(which, value));
}

ALWAYS_INLINE const char *match_value(matcher *self, const step *current, const char *at,
                                      size_t row)
{
    step_kind kind = current->kind;
    char *cell = kind >= STEP_SKIP ? NULL : current->cells + row * current->row_size;
    const char *next;
    switch (kind) {
    case STEP_SCORE:
    case STEP_AMOUNT:
        while (RARELY(current->padded) && *at == ' ')
            at++;
        next = match_number(self, current, at, cell);
        if (RARELY(!next))
            return match_missing(self->layout, current, at, cell);
        return kind == STEP_SCORE || is_amount(current, at, next) ? next : NULL;
    case STEP_DIGIT:
        if (RARELY(!bytes_is_digit(*at)))
            return NULL;
        return store_code(current, current->target->digit_codes[*at - '0'], cell, at + 1);
    case STEP_LABEL:
        return match_label(current, at, self->end, cell);
    case STEP_KEY:
    case STEP_SKIP_KEY:
        next = *at == '"' ? self->layout->skip(at, self->end, self->layout->separator) : NULL;
        if (next && kind == STEP_KEY)
            *(uint64_t *)cell = row_key(head_of(at, next), at, (size_t)(next - at));
        return next;
    default:
        return self->layout->skip(at, self->end, self->layout->separator);
    }
}

/* ---- Records -------------------------------------------------------------------------------- */

ALWAYS_INLINE const char *match_step(matcher *self, const step *current, const char *at, size_t row)
{
    at = match_value(self, current, at, row);
    return RARELY(!at) ? NULL : match_literal(&current->after, at, self->end);
}

static void match_records(const pattern *layout, stretch *part, const char *end)
{
    numeral queue[DECIMAL_QUEUE];
    matcher self = {layout, end, queue, queue};
    const step *first = layout->steps, *last = first + layout->step_count;
    stretch run = *part;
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
    *found = (new_label){0};
    at = match_literal(&self->lead, at, end);
    for (const step *current = self->steps; at && current < self->steps + self->step_count;
         current++) {
        const char *next = match_value(&state, current, at, row);
        if (!next && current->kind == STEP_LABEL && !found->place &&
            (next = self->skip(at, end, self->separator)))
            *found = (new_label){current, {at, (size_t)(next - at)}};
        at = next ? match_literal(&current->after, next, end) : NULL;
    }
    flush(&state);
    return found->place ? at : NULL;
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
    at = at ? match_last_value(self, last, at, row) : NULL;
    return at ? match_literal(&used->closing, at, self->end) : NULL;
}

ALWAYS_INLINE const char *match_unused(const pattern *layout, const char *at)
{
    json_fault fault;
    span key;
    at = json_scan_key(at, &key, &fault);
    if (!at || look_up(layout->unused_keys, key.at, key.at + key.length) == DICTIONARY_ABSENT)
        return NULL;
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
            return NULL;
        at = json_scan_space(at);
        if (*at == '}' && (!awaited || leave_missing(layout, awaited, row)))
            return match_literal(&layout->gap, at + 1, self->end);
    }
    return NULL;
}

static void match_objects(const pattern *layout, stretch *part, const char *end)
{
    numeral queue[DECIMAL_QUEUE];
    matcher self = {layout, end, queue, queue};
    stretch run = *part;
    for (; run.at < run.stop && run.row < run.row_limit; run.row++) {
        const char *next = match_object(&self, run.at, run.row);
        if (!next)
            break;
        run.at = next;
    }
    flush(&self);
    *part = run;
}

/* ---- Plain arrays --------------------------------------------------------------------------- */

static void match_numbers(const step *only, stretch *part)
{
    double *first = (double *)only->cells;
    decimal_run run = {part->at, part->stop, only->after.text, first + part->row,
                       first + part->row_limit};
    decimal_read_run(&run);
    part->at = run.at;
    part->row = (size_t)(run.values - first);
}

static void match_labels(const step *only, stretch *part, const char *end)
{
    const step local = *only; /* so that it stays in registers */
    stretch run = *part;
    for (; run.at < run.stop && run.row < run.row_limit; run.row++) {
        const char *next = match_label(&local, run.at, end, local.cells + run.row * local.row_size);
        if (RARELY(!next || !(next = match_literal(&local.after, next, end))))
            break;
        run.at = next;
    }
    *part = run;
}

/* Labels of one digit are evenly spaced, so none waits for the one before it. */
static void match_digits(const step *only, stretch *part)
{
    const literal after = only->after;
    const size_t stride = after.text.length + 1;
    const uint32_t *codes = only->target->digit_codes;
    const char *at = part->at, *stop = part->stop;
    cutline_label *first = (cutline_label *)only->cells, *cell = first + part->row;
    size_t count = at < stop ? ((size_t)(stop - at) + stride - 1) / stride : 0;
    count = count < part->row_limit - part->row ? count : part->row_limit - part->row;
    for (const cutline_label *last = cell + count; cell < last; at += stride) {
        unsigned digit = (unsigned char)*at - (unsigned)'0';
        if (RARELY(digit > 9 || !starts_like(&after, at + 1) || codes[digit] == DICTIONARY_ABSENT))
            break;
        *cell++ = (cutline_label)codes[digit];
    }
    part->at = at;
    part->row = (size_t)(cell - first);
}

void pattern_match(const pattern *self, stretch *part, const char *end)
{
    const step *only = self->steps;
    if (self->step_count == 1 && self->lead.text.length == 0 && only->after.text.length <= 16) {
        if (only->kind == STEP_SCORE)
            match_numbers(only, part);
        else if (only->kind == STEP_DIGIT && only->row_size == sizeof(cutline_label))
            match_digits(only, part);
        else if (only->kind == STEP_LABEL)
            match_labels(only, part, end);
    }
    match_records(self, part, end);
    if (self->member_count)
        match_objects(self, part, end);
}
