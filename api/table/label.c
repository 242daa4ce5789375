/* Finds the one spelling of each label, and keeps sets of them. */
#include "api/table/label.h"

#include "api/base/number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <strings.h>
#include <utf8proc.h>

/* A sign and every digit of the largest double. */
static constexpr size_t MAX_WHOLE_LENGTH = DBL_MAX_10_EXP + 2;

/* The bound of Unicode's stream-safe format (UAX #15), which no language comes near. */
static constexpr size_t MAX_MARKS_IN_A_RUN = 30;

static bool is_plain_ascii(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] == '\0' || text[i] & 0x80)
            return false;
    return true;
}

/* The bytes in the white-space character that starts `text`, or 0. */
static size_t space_length(const char *text, size_t length)
{
    if (!(*text & 0x80))
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    utf8proc_int32_t point;
    utf8proc_ssize_t bytes =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, &point);
    bool space = bytes > 0 && (utf8proc_category(point) == UTF8PROC_CATEGORY_ZS ||
                               point == 0x200B || point == 0xFEFF); /* of zero width */
    return space ? (size_t)bytes : 0;
}

void label_trim(const char **text, size_t *length)
{
    for (size_t bytes; *length && (bytes = space_length(*text, *length)); *length -= bytes)
        *text += bytes;
    while (*length) {
        size_t bytes = 1;
        while (bytes < *length && ((*text)[*length - bytes] & 0xC0) == 0x80)
            bytes++;
        if (space_length(*text + *length - bytes, bytes) != bytes)
            break;
        *length -= bytes;
    }
}

/* A no-break space looks like any other, so it must not make another label. */
static utf8proc_int32_t with_plain_space(utf8proc_int32_t point, void *unused)
{
    (void)unused;
    return utf8proc_category(point) == UTF8PROC_CATEGORY_ZS ? ' ' : point;
}

static bool is_mark(utf8proc_int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

/* The bytes before the first mark that makes a run too long. */
static size_t stream_safe_length(const utf8proc_uint8_t *text, size_t length)
{
    size_t done = 0;
    for (size_t marks = 0; done < length;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t bytes =
            utf8proc_iterate(text + done, (utf8proc_ssize_t)(length - done), &point);
        if (bytes < 0)
            return length;
        marks = is_mark(point) ? marks + 1 : 0;
        if (marks > MAX_MARKS_IN_A_RUN)
            break;
        done += (size_t)bytes;
    }
    return done;
}

/* As utf8proc_decompose, which takes quadratic time to put a run of marks in order. So a long run
 * is put in order piece by piece. With no `points`, it only counts them. */
static utf8proc_ssize_t decompose(const char *text, size_t length, utf8proc_option_t flags,
                                  utf8proc_int32_t *points, utf8proc_ssize_t room)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text;
    utf8proc_ssize_t count = 0;
    for (size_t piece; length > 0; bytes += piece, length -= piece) {
        piece = points ? stream_safe_length(bytes, length) : length;
        utf8proc_ssize_t added = utf8proc_decompose_custom(
            bytes, (utf8proc_ssize_t)piece, points ? points + count : nullptr, room - count, flags,
            with_plain_space, nullptr);
        if (added < 0)
            return added;
        count += added;
    }
    return count;
}

/* A copy in NFC, after the mappings in `flags`. */
static char *normalized(context *ctx, const char *text, size_t length, utf8proc_option_t flags)
{
    flags |= UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    utf8proc_ssize_t count = decompose(text, length, flags, nullptr, 0);
    if (memchr(text, '\0', length)) {
        problem_set(&ctx->problem, PROBLEM_INVALID_VALUE,
                    "A label holds a NUL character. Remove it.");
        return nullptr;
    }
    if (count < 0) {
        problem_set(&ctx->problem, PROBLEM_INVALID_VALUE,
                    "A label is not UTF-8 text. Save the data as UTF-8, or name its encoding, as "
                    "in Content-Type: text/csv; charset=windows-1252 (or --charset windows-1252).");
        return nullptr;
    }
    utf8proc_int32_t *points = context_allocate(ctx, (size_t)count + 1, sizeof *points);
    if (points) {
        decompose(text, length, flags, points, count);
        utf8proc_reencode(points, count, flags); /* in place, with a terminator */
    }
    return (char *)points;
}

char *label_fold_case(context *ctx, const char *text, size_t length)
{
    if (!is_plain_ascii(text, length))
        return normalized(ctx, text, length, UTF8PROC_CASEFOLD);
    char *folded = context_string(ctx, text, length);
    for (char *c = folded; c && *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return folded;
}

/* Writes the whole part of a large decimal number from its own digits, which a double would
 * round, and returns the end. */
static char *spell_whole(char *out, const char *text, const char *end)
{
    const char *mark = text, *point = nullptr, *leading = end;
    for (; mark < end && *mark != 'e' && *mark != 'E'; mark++) {
        if (*mark == '.')
            point = mark;
        else if (leading == end && *mark >= '1')
            leading = mark;
    }
    double exponent = 0;
    if (mark < end)
        number_parse(mark + 1, end, &exponent);
    point = point ? point : mark;
    ptrdiff_t digits = point - leading + (point < leading) + (ptrdiff_t)exponent;

    if (*text == '-')
        *out++ = '-';
    for (const char *digit = leading; digits > 0; digits--) {
        digit += digit < mark && digit == point;
        *out++ = (char)(digit < mark ? *digit++ : '0');
    }
    return out;
}

static bool is_numeral(const char *text, size_t length, double *number)
{
    return length && number_parse(text, text + length, number) == text + length &&
           isfinite(*number);
}

/* Writes the one spelling of a numeral, and returns its length. */
static size_t spell_number(char digits[static MAX_WHOLE_LENGTH], const char *text, size_t length,
                           double number)
{
    char *end = fabs(number) < NUMBER_MAX_WHOLE ? number_format(digits, number)
                                                : spell_whole(digits, text, text + length);
    return (size_t)(end - digits);
}

/* Each of these gives the label that trimmed text spells. Its text is NULL on failure. */
typedef label label_reader(context *ctx, const char *text, size_t length);

static label read_word(context *ctx, const char *text, size_t length)
{
    static const char *const booleans[] = {"false", "true"};
    for (int truth = 0; truth < 2; truth++)
        if (length == strlen(booleans[truth]) && strncasecmp(text, booleans[truth], length) == 0)
            return (label){LABEL_BOOLEAN, context_string(ctx, booleans[truth], length), truth};
    return (label){LABEL_TEXT,
                   is_plain_ascii(text, length) ? context_string(ctx, text, length)
                                                : normalized(ctx, text, length, 0),
                   0};
}

static label read_by_value(context *ctx, const char *text, size_t length)
{
    double number;
    if (!is_numeral(text, length, &number))
        return read_word(ctx, text, length);
    char digits[MAX_WHOLE_LENGTH];
    length = spell_number(digits, text, length, number);
    return (label){LABEL_NUMBER, context_string(ctx, digits, length), number + 0.0}; /* no -0 */
}

static label read_as_text(context *ctx, const char *text, size_t length)
{
    double number;
    if (!is_numeral(text, length, &number))
        return read_word(ctx, text, length);
    /* pandas writes whole numbers so once their column has had a gap. */
    if (length > 2 && memcmp(text + length - 2, ".0", 2) == 0 && isdigit(text[length - 3]))
        length -= 2;
    char digits[MAX_WHOLE_LENGTH];
    bool plain =
        spell_number(digits, text, length, number) == length && memcmp(digits, text, length) == 0;
    return plain ? read_by_value(ctx, text, length) : read_word(ctx, text, length);
}

static bool append(context *ctx, label_set *set, label added)
{
    label *items = context_reserve(ctx, set->items, &set->capacity, set->count + 1, sizeof *items);
    if (!items)
        return false;
    set->items = items;
    if (!dictionary_add(ctx, &set->indices, added.text, strlen(added.text), (uint32_t)set->count))
        return false;
    items[set->count++] = added;
    return true;
}

/* Takes over the label's text, which is NULL if it could not be made. */
static bool adopt(context *ctx, label_set *set, label made, uint32_t *index)
{
    if (!made.text)
        return false;
    *index = label_set_find(set, &made);
    if (*index == LABEL_ABSENT && append(ctx, set, made)) {
        *index = (uint32_t)set->count - 1;
        return true;
    }
    context_free(ctx, made.text);
    return *index != LABEL_ABSENT;
}

static bool read_into(context *ctx, label_set *set, label_reader *read, const char *text,
                      size_t length, uint32_t *index)
{
    label_trim(&text, &length);
    return context_allows(ctx, LIMIT_label_bytes, length) &&
           adopt(ctx, set, read(ctx, text, length), index);
}

bool label_set_add(context *ctx, label_set *set, const char *text, size_t length, uint32_t *index)
{
    return read_into(ctx, set, read_by_value, text, length, index);
}

bool label_set_add_text(context *ctx, label_set *set, const char *text, size_t length,
                        uint32_t *index)
{
    return read_into(ctx, set, read_as_text, text, length, index);
}

bool label_set_insert(context *ctx, label_set *set, const label *added, uint32_t *index)
{
    *index = label_set_find(set, added);
    if (*index != LABEL_ABSENT)
        return true;
    label copy = *added;
    copy.text = context_string(ctx, added->text, strlen(added->text));
    return adopt(ctx, set, copy, index);
}

uint32_t label_set_find(const label_set *set, const label *wanted)
{
    return dictionary_find(&set->indices, wanted->text, strlen(wanted->text));
}

void label_set_free(context *ctx, label_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        context_free(ctx, set->items[i].text);
    context_free(ctx, set->items);
    dictionary_free(ctx, &set->indices);
    *set = (label_set){};
}

int label_compare(const label *a, const label *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (a->kind != LABEL_NUMBER)
        return strcmp(a->text, b->text);
    /* Whole numbers that round to one double. */
    size_t a_length = strlen(a->text), b_length = strlen(b->text);
    int order = a_length == b_length ? strcmp(a->text, b->text) : a_length < b_length ? -1 : 1;
    return a->number < 0 ? -order : order;
}

bool is_utf8_text(const char *text, size_t length)
{
    const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)text, *end = at + length;
    while (at < end) {
        utf8proc_int32_t character = *at;
        const utf8proc_ssize_t size = *at < 0x80 ? 1 : utf8proc_iterate(at, end - at, &character);
        if (size <= 0 || character == 0)
            return false;
        at += size;
    }
    return true;
}
