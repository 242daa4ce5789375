/* Matches one value or literal of a learned layout. */
#pragma once

#include "api/input/columns/ids.h"
#include "api/input/columns/row_keys.h"
#include "api/input/fast_path/pattern.h"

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
        return nullptr;
    if (length > 16 && (end - at < (ptrdiff_t)length || memcmp(at, wanted->text.at, length) != 0))
        return nullptr;
    return at + length;
}

ALWAYS_INLINE const char *store_code(const step *current, uint32_t code, char *cell,
                                     const char *next)
{
    if (RARELY(code == DICTIONARY_ABSENT))
        return nullptr;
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
static inline const char *match_missing(const pattern *layout, const step *current, const char *at,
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
    return nullptr;
}

static inline const char *match_date(const matcher *self, const step *current, const char *at,
                                     char *cell)
{
    const unsigned char stop = (unsigned char)*current->after.text.at;
    const char *end = self->end - at > (ptrdiff_t)LONGEST_DATE ? at + LONGEST_DATE : self->end;
    const char *next = bytes_find(at, end, stop, (unsigned char)self->layout->separator, stop);
    if (USUALLY(date_text_read(at, (size_t)(next - at), (double *)cell) ==
                current->target->time_form))
        return next;
    return match_missing(self->layout, current, at, cell);
}

/* Only an id that is spelled as it is, with or without quotes. */
static inline const char *match_id(const matcher *self, const step *current, const char *at,
                                   char *cell)
{
    const char *next = self->layout->skip(at, self->end, self->layout->separator);
    if (!next || next > self->end || (current->style.strict && strchr("[{nN", *at)))
        return nullptr;
    const bool quoted = next - at >= 2 && *at == '"' && next[-1] == '"';
    const char *first = at + quoted, *last = next - quoted;
    const span id = {first, (size_t)(last - first)};
    if (id.length > LONGEST_NOTED_ID || bytes_find(first, last, '"', '\\', '"') < last)
        return nullptr;
    *(uint64_t *)cell = id_note(id, self->end);
    return next;
}

/* Most weights and counts show by their spelling that they are allowed. */
static inline bool suits_role(const step *current, const char *at, const char *next)
{
    const role_description *about = &roles[current->target->role];
    double value;
    return (about->whole ? at + bytes_leading_digits(at) == next : *at != '-') ||
           (decimal_read(at, current->style.mark, &value) && role_accepts(about, value));
}

ALWAYS_INLINE const char *match_value(matcher *self, const step *current, const char *at,
                                      size_t row)
{
    step_kind kind = current->kind;
    char *cell = kind >= STEP_SKIP ? nullptr : current->cells + row * current->row_size;
    const char *next;
    switch (kind) {
    case STEP_NUMBER:
    case STEP_CHECKED_NUMBER:
        while (RARELY(current->padded) && *at == ' ')
            at++;
        next = match_number(self, current, at, cell);
        if (RARELY(!next))
            return match_missing(self->layout, current, at, cell);
        return kind == STEP_NUMBER || suits_role(current, at, next) ? next : nullptr;
    case STEP_DIGIT:
        if (RARELY(!bytes_is_digit(*at)))
            return nullptr;
        return store_code(current, current->target->digit_codes[*at - '0'], cell, at + 1);
    case STEP_LABEL:
        return match_label(current, at, self->end, cell);
    case STEP_DATE:
        return match_date(self, current, at, cell);
    case STEP_ID:
        return match_id(self, current, at, cell);
    case STEP_KEY:
    case STEP_SKIP_KEY:
        next = *at == '"' ? self->layout->skip(at, self->end, self->layout->separator) : nullptr;
        if (next && kind == STEP_KEY)
            *(uint64_t *)cell = row_key(head_of(at, next), at, (size_t)(next - at));
        return next;
    case STEP_SKIP_SEVERAL:
        return self->layout->skip_several(at, self->end, self->layout->separator, current->count);
    default:
        return self->layout->skip(at, self->end, self->layout->separator);
    }
}

/* A pattern of one digit and a short literal has a matcher of its own. */
bool pattern_is_list_of_digits(const pattern *layout);
void pattern_match_digits(const pattern *layout, text_range *part);

/* pattern_match's first try, which may stop anywhere. */
void pattern_match_batches(const pattern *layout, text_range *part, const char *end);
