/* Learns the layout of a record, and reads the records that share it. */
#include "api/input/pattern.h"

#include "api/input/row_keys.h"

/* ---- Learning ------------------------------------------------------------------------------- */

void pattern_start(pattern *self, const char *record)
{
    self->usable = true;
    self->step_count = 0;
    self->start = record;
}

static bool add_step(context *ctx, pattern *self, step added, span spelling)
{
    step *steps = context_reserve(ctx, self->steps, &self->step_capacity, self->step_count + 1,
                                  sizeof *steps);
    if (!steps)
        return false;
    added.begin = (size_t)(spelling.at - self->start);
    added.end = added.begin + spelling.length;
    steps[self->step_count++] = added;
    self->steps = steps;
    return true;
}

static bool is_wrapping(char c)
{
    return c == '"' || c == ' ' || c == '\t';
}

bool pattern_add_value(context *ctx, pattern *self, column *target, size_t offset, span spelling,
                       notation style)
{
    step added = {.kind = STEP_SKIP};
    if (!target || target->role == ROLE_IGNORED)
        return add_step(ctx, self, added, spelling);

    added = (step){.style = style, .target = target, .offset = offset};
    if (column_holds_labels(target)) {
        added.kind = target->spelled_out ? STEP_LABEL : STEP_DIGIT;
    } else {
        added.kind = target->role == ROLE_SCORES ? STEP_SCORE : STEP_AMOUNT;
        /* Quotes and blanks round a number become part of the literals. */
        for (; spelling.length && is_wrapping(*spelling.at); spelling.length--)
            spelling.at++;
        while (spelling.length && is_wrapping(spelling.at[spelling.length - 1]))
            spelling.length--;
        self->usable &= spelling.length > 0;
    }
    return add_step(ctx, self, added, spelling);
}

bool pattern_add_key(context *ctx, pattern *self, column *keys, span spelling)
{
    return add_step(ctx, self, (step){.kind = keys ? STEP_KEY : STEP_SKIP_KEY, .target = keys},
                    spelling);
}

static literal literal_of(const char *text, size_t length)
{
    literal made = {.text = text, .length = length};
    for (ptrdiff_t i = 0; i < 2; i++) {
        made.masks[i] = bytes_prefix_mask((ptrdiff_t)length - 8 * i);
        made.words[i] = bytes_word(text + 8 * i) & made.masks[i];
    }
    return made;
}

bool pattern_finish(context *ctx, pattern *self, const char *end)
{
    size_t length = (size_t)(end - self->start);
    /* With no bytes after it, a value could go on in the next window. */
    self->usable &= self->step_count > 0 && self->steps[self->step_count - 1].end < length;
    if (!self->usable)
        return true;

    size_t lead = self->steps[0].begin;
    char *text = context_reserve(ctx, self->text, &self->text_capacity, length + lead + 16, 1);
    if (!text)
        return false;
    self->text = memcpy(text, self->start, length);
    memcpy(text + length, self->start, lead + 16);

    self->lead = literal_of(text, lead);
    for (size_t i = 0; i < self->step_count; i++) {
        step *current = &self->steps[i];
        size_t next = i + 1 < self->step_count ? current[1].begin : length;
        current->after = literal_of(text + current->end, next - current->end);
    }
    const literal *tail = &self->steps[self->step_count - 1].after;
    self->boundary = (span){tail->text, tail->length + lead};
    return true;
}

void pattern_free(context *ctx, pattern *self)
{
    context_free(ctx, self->steps);
    context_free(ctx, self->text);
}

bool pattern_reserve(pattern *self, size_t rows, size_t *room)
{
    *room = SIZE_MAX;
    for (step *current = self->steps; current < self->steps + self->step_count; current++) {
        column *target = current->target;
        if (!target)
            continue;
        if (current->offset == 0) {
            if (!column_reserve(target, rows))
                return false;
            if (target->capacity / target->width < *room)
                *room = target->capacity / target->width;
        }
        current->cells = (char *)target->cells + current->offset * target->cell_size;
        current->row_size = target->width * target->cell_size;
    }
    return true;
}

size_t pattern_most_records(const pattern *self, const char *at, const char *stop)
{
    const literal *tail = &self->steps[self->step_count - 1].after;
    size_t last = tail->length - 1;
    while (last > 0 && tail->text[last] == ' ')
        last--;
    unsigned char anchor = (unsigned char)tail->text[last];

    size_t anchors = bytes_count(self->lead.text, self->lead.text + self->lead.length, anchor);
    size_t least_length = self->lead.length;
    for (size_t i = 0; i < self->step_count; i++) {
        const literal *after = &self->steps[i].after;
        anchors += bytes_count(after->text, after->text + after->length, anchor);
        least_length += after->length;
    }
    size_t by_anchors = bytes_count(at, stop, anchor) / anchors;
    size_t by_length = (size_t)(stop - at) / least_length;
    return by_anchors < by_length ? by_anchors : by_length;
}

/* ---- Matching ------------------------------------------------------------------------------- */

/* Each of these gives the end of what it read, or NULL if that is not what the pattern has. */

ALWAYS_INLINE const char *match_literal(const literal *wanted, const char *at, const char *end)
{
    if (RARELY((bytes_word(at) & wanted->masks[0]) != wanted->words[0]))
        return NULL;
    if (wanted->length > 8) {
        if (RARELY((bytes_word(at + 8) & wanted->masks[1]) != wanted->words[1]))
            return NULL;
        if (wanted->length > 16 &&
            (wanted->length > (size_t)(end - at) || memcmp(at, wanted->text, wanted->length) != 0))
            return NULL;
    }
    return at + wanted->length;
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
    unsigned char stop = (unsigned char)*current->after.text;
    return bytes_find(at, end, stop, stop, stop);
}

ALWAYS_INLINE const char *match_label(const step *current, const char *at, const char *end,
                                      char *cell)
{
    const dictionary *spellings = &current->target->spellings;
    const char *next = spelling_end(current, at, end);
    if (RARELY(spellings->count == 0))
        return NULL;
    uint64_t head = bytes_word(at) & bytes_prefix_mask(next - at);
    return store_code(current, dictionary_probe(spellings, head, at, (size_t)(next - at))->value,
                      cell, next);
}

ALWAYS_INLINE const char *match_value(const pattern *self, const step *current, step_kind kind,
                                      const char *at, const char *end, char *cell)
{
    const char *next;
    switch (kind) {
    case STEP_SCORE:
        return decimal_read(at, current->style, (double *)cell);
    case STEP_AMOUNT:
        next = decimal_read(at, current->style, (double *)cell);
        return next && column_accepts(current->target->role, *(double *)cell) ? next : NULL;
    case STEP_DIGIT:
        if (RARELY(!bytes_is_digit(*at)))
            return NULL;
        return store_code(current, current->target->digit_codes[*at - '0'], cell, at + 1);
    case STEP_LABEL:
        return match_label(current, at, end, cell);
    case STEP_KEY:
    case STEP_SKIP_KEY:
        next = *at == '"' ? self->skip(at, end, self->separator) : NULL;
        if (next && kind == STEP_KEY)
            *(uint64_t *)cell =
                row_key(bytes_word(at) & bytes_prefix_mask(next - at), at, (size_t)(next - at));
        return next;
    default:
        return self->skip(at, end, self->separator);
    }
}

ALWAYS_INLINE const char *match_step(const pattern *self, const step *current, step_kind kind,
                                     const char *at, const char *end, size_t row)
{
    char *cell = kind >= STEP_SKIP ? NULL : current->cells + row * current->row_size;
    at = match_value(self, current, kind, at, end, cell);
    return RARELY(!at) ? NULL : match_literal(&current->after, at, end);
}

/* A plain array: with `kind` a constant and the step a local, all of it stays in registers. */
ALWAYS_INLINE void match_run(const pattern *self, step_kind kind, stretch *part, const char *end)
{
    const step only = self->steps[0];
    stretch run = *part;
    for (; run.at < run.stop && run.row < run.row_limit; run.row++) {
        const char *next = match_step(self, &only, kind, run.at, end, run.row);
        if (RARELY(!next))
            break;
        run.at = next;
    }
    *part = run;
}

static void match_records(const pattern *self, stretch *part, const char *end)
{
    const step *first = self->steps, *last = first + self->step_count;
    stretch run = *part;
    for (; run.at < run.stop && run.row < run.row_limit; run.row++) {
        const char *next = match_literal(&self->lead, run.at, end);
        for (const step *current = first; next && current < last; current++)
            next = match_step(self, current, current->kind, next, end, run.row);
        if (RARELY(!next))
            break;
        run.at = next;
    }
    *part = run;
}

void pattern_match(const pattern *self, stretch *part, const char *end)
{
    bool plain = self->step_count == 1 && self->lead.length == 0;
    if (plain && self->steps->kind == STEP_SCORE)
        match_run(self, STEP_SCORE, part, end);
    else if (plain && self->steps->kind == STEP_DIGIT)
        match_run(self, STEP_DIGIT, part, end);
    else if (plain && self->steps->kind == STEP_LABEL)
        match_run(self, STEP_LABEL, part, end);
    else
        match_records(self, part, end);
}
