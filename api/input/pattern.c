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

/* Numbers that are aligned have as many spaces before them as it takes. */
static bool take_padding(const pattern *self, span *number)
{
    const char *first = number->at;
    while (first > self->start && first[-1] == ' ')
        first--;
    first += self->separator == ' ' && first > self->start && first < number->at;
    size_t padding = (size_t)(number->at - first);
    *number = (span){first, number->length + padding};
    return padding > 0;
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
        added.padded = !style.strict && take_padding(self, &spelling);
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
    return (literal){bytes_load(text), {text, length}, length < 16 ? (1U << length) - 1 : 0xFFFF};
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
    self->boundary = self->steps[self->step_count - 1].after.text;
    self->boundary.length += lead;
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
    span tail = self->steps[self->step_count - 1].after.text, lead = self->lead.text;
    while (tail.length > 1 && tail.at[tail.length - 1] == ' ')
        tail.length--;
    unsigned char anchor = (unsigned char)tail.at[tail.length - 1];

    size_t anchors = bytes_count(lead.at, lead.at + lead.length, anchor);
    size_t least_length = lead.length;
    for (size_t i = 0; i < self->step_count; i++) {
        span after = self->steps[i].after.text;
        anchors += bytes_count(after.at, after.at + after.length, anchor);
        least_length += after.length;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the last literal holds the anchor */
    size_t by_anchors = bytes_count(at, stop, anchor) / anchors;
    size_t by_length = (size_t)(stop - at) / least_length;
    return by_anchors < by_length ? by_anchors : by_length;
}

/* ---- Matching ------------------------------------------------------------------------------- */

ALWAYS_INLINE bool starts_like(const literal *wanted, const char *at)
{
    return !(~bytes_where((byte_vector)(bytes_load(at) == wanted->head)) & wanted->head_bits);
}

/* As dictionary_head_of, for text with a margin. */
ALWAYS_INLINE dictionary_head head_of(const char *at, const char *end)
{
    return (dictionary_head)(bytes_load(at) & bytes_prefix_mask((size_t)(end - at)));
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
    const dictionary *spellings = &current->target->spellings;
    const char *next = spelling_end(current, at, end);
    if (RARELY(spellings->count == 0))
        return NULL;
    const dictionary_slot *slot =
        dictionary_probe(spellings, head_of(at, next), at, (size_t)(next - at));
    return store_code(current, slot->value, cell, next);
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

static void match_records(const pattern *layout, stretch *part, const char *end)
{
    numeral queue[DECIMAL_QUEUE];
    matcher self = {layout, end, queue, queue};
    const step *first = layout->steps, *last = first + layout->step_count;
    stretch run = *part;
    for (; run.at < run.stop && run.row < run.row_limit; run.row++) {
        const char *next = match_literal(&layout->lead, run.at, end);
        for (const step *current = first; next && current < last; current++) {
            next = match_value(&self, current, next, run.row);
            next = RARELY(!next) ? NULL : match_literal(&current->after, next, end);
        }
        if (RARELY(!next))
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
}
