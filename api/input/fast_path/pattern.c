/* Learns the layout of a record. */
#include "api/input/fast_path/pattern.h"

void pattern_start(pattern *self, const char *record)
{
    self->usable = true;
    self->spells_labels = false;
    self->step_count = self->member_count = 0;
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

static bool add_skip(context *ctx, pattern *self, span spelling)
{
    step *last = self->step_count ? &self->steps[self->step_count - 1] : nullptr;
    if (!self->skip_several || !last || last->count == 0 ||
        spelling.at != self->start + last->end + 1)
        return add_step(ctx, self, (step){.kind = STEP_SKIP, .count = 1}, spelling);
    last->kind = STEP_SKIP_SEVERAL;
    last->count++;
    last->end += 1 + spelling.length;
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
    if (!target || target->role == ROLE_IGNORED)
        return add_skip(ctx, self, spelling);

    step added = {.style = style, .target = target, .offset = offset};
    if (role_has_texts(target->role)) {
        added.kind = STEP_ID;
    } else if (column_holds_labels(target)) {
        added.kind = target->spelled_out ? STEP_LABEL : STEP_DIGIT;
        self->spells_labels |= target->spelled_out;
    } else {
        const role_description *about = &roles[target->role];
        added.kind = about->nonnegative || about->whole ? STEP_CHECKED_NUMBER : STEP_NUMBER;
        added.style.exact = about->ranked;
        /* Quotes and blanks round a number become part of the literals. */
        for (; spelling.length && is_wrapping(*spelling.at); spelling.length--)
            spelling.at++;
        while (spelling.length && is_wrapping(spelling.at[spelling.length - 1]))
            spelling.length--;
        /* A quote that is left, behind some rarer blank, would not be asked of later records. */
        self->usable &= spelling.length > 0 && !memchr(spelling.at, '"', spelling.length);
        if (about->kind == CELL_TIME && target->time_form != TIME_NUMBER) {
            double cell;
            added.kind = STEP_DATE;
            self->usable &= date_text_read(spelling.at, spelling.length, &cell) != TIME_NONE;
        } else {
            added.padded = !style.strict && take_padding(self, &spelling);
        }
    }
    return add_step(ctx, self, added, spelling);
}

bool pattern_add_key(context *ctx, pattern *self, column *keys, span spelling)
{
    return add_step(ctx, self, (step){.kind = keys ? STEP_KEY : STEP_SKIP_KEY, .target = keys},
                    spelling);
}

void pattern_add_member(pattern *self, size_t first, span spelling)
{
    size_t begin = (size_t)(spelling.at - self->start);
    bool has_steps = first < self->step_count; /* a null for a whole row of values has none */
    if (has_steps && self->member_count++ < PATTERN_MOST_MEMBERS)
        self->members[self->member_count - 1] = (member){.first = first,
                                                         .last = self->step_count - 1,
                                                         .begin = begin,
                                                         .end = begin + spelling.length};
}

static literal literal_of(const char *text, size_t length)
{
    return (literal){bytes_load(text), {text, length}, length < 16 ? (1U << length) - 1 : 0xFFFF};
}

static void finish_members(pattern *self, size_t record_length)
{
    if (self->member_count > PATTERN_MOST_MEMBERS)
        self->member_count = 0;
    for (member *used = self->members; used < self->members + self->member_count; used++) {
        size_t values_begin = self->steps[used->first].begin;
        size_t values_end = self->steps[used->last].end;
        used->opening = literal_of(self->text + used->begin, values_begin - used->begin);
        used->closing = literal_of(self->text + values_end, used->end - values_end);
    }
    self->gap = literal_of(self->text + self->object_length, record_length - self->object_length);
}

static size_t count_in(span text, unsigned char wanted)
{
    return bytes_count(text.at, text.at + text.length, wanted);
}

static void try_anchor(pattern *self, span tail, char candidate)
{
    const unsigned char anchor = (unsigned char)candidate;
    const char *place = memrchr(tail.at, anchor, tail.length);
    if (!place || self->anchors == 1)
        return;
    size_t count = count_in(self->lead.text, anchor);
    for (size_t i = 0; i < self->step_count; i++)
        count += count_in(self->steps[i].after.text, anchor);
    if (count < self->anchors) {
        self->anchor = anchor;
        self->anchors = count;
        self->after_anchor = (size_t)(tail.at + tail.length - 1 - place);
    }
}

static void choose_anchor(pattern *self)
{
    const span tail = self->steps[self->step_count - 1].after.text;
    self->anchors = SIZE_MAX;
    for (const char *seldom_in_values = "}]\n\r,"; *seldom_in_values; seldom_in_values++)
        try_anchor(self, tail, *seldom_in_values);
    if (self->anchors == SIZE_MAX)
        try_anchor(self, tail, tail.at[tail.length - 1]);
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
    choose_anchor(self);
    if (self->member_count)
        finish_members(self, length);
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
    size_t least_length = 1;
    for (size_t i = 0; i < self->step_count; i++)
        least_length += self->steps[i].target != nullptr;
    size_t by_anchors = bytes_count(at, stop, self->anchor) / self->anchors;
    size_t by_length = (size_t)(stop - at) / least_length;
    return by_anchors < by_length ? by_anchors : by_length;
}
