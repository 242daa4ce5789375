/* Reads one item of each kind of value. */
#include "api/options/kinds.h"

#include "api/base/number.h"
#include "api/time/moment.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool option_refuse(context *ctx, const option_item *item, const char *wanted)
{
    return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`%s` must be %s, not \"%.80s\".",
                       item->about->name, wanted, item->text);
}

/* A query turns the + of "1e+3" into a space, so a space after the e is read as one. */
bool option_parse_finite(const char *text, double *value)
{
    char digits[128];
    text += strspn(text, " +");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (length == 0 || length > sizeof digits)
        return false;
    for (size_t i = 0; i < length; i++)
        digits[i] = (char)(text[i] == ' ' ? '+' : text[i]);
    return number_parse(digits, digits + length, value) == digits + length && isfinite(*value);
}

bool option_parse_whole(const char *text, uint64_t *value)
{
    if (text[0] != '\0' && text[strspn(text, "0123456789")] == '\0') {
        errno = 0;
        *value = strtoull(text, nullptr, 10);
        return errno == 0;
    }
    double number;
    if (!option_parse_finite(text, &number) || number < 0 || number >= 0x1p64 ||
        number != floor(number))
        return false;
    *value = (uint64_t)number;
    return true;
}

static bool within_range(context *ctx, const option_description *about, double value)
{
    option_range range = about->range;
    if (range.low == range.high || (range.open ? value > range.low && value < range.high
                                               : value >= range.low && value <= range.high))
        return true;
    problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`%s` must ", about->name);
    if (isinf(range.high))
        return problem_add(&ctx->problem, range.open ? "be above %g." : "be %g or more.",
                           range.low);
    if (range.open)
        return problem_add(&ctx->problem, "lie above %g and below %g.", range.low, range.high);
    return problem_add(&ctx->problem,
                       range.low > 0 && value <= 0 ? "be above 0, from %g to %g."
                                                   : "lie between %g and %g.",
                       range.low, range.high);
}

static bool read_number(context *ctx, const option_item *item, void *value, void *second)
{
    double number;
    if (!option_parse_finite(item->text, &number))
        return option_refuse(ctx, item, "a finite number, such as 0.25");
    if (!within_range(ctx, item->about, number))
        return false;
    if (item->alone && !item->about->matrix) {
        *(double *)value = number;
        return true;
    }
    number_list *list = item->about->matrix ? value : second;
    double *items =
        context_reserve(ctx, list->items, &list->capacity, list->count + 1, sizeof *items);
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = number;
    return true;
}

/* Stores into an unsigned integer, an enum or a bool, and saturates. */
static void store_whole(void *value, size_t size, uint64_t whole)
{
    if (size == sizeof(uint8_t))
        memcpy(value, &(uint8_t){whole < UINT8_MAX ? (uint8_t)whole : UINT8_MAX}, size);
    else if (size == sizeof(uint32_t))
        memcpy(value, &(uint32_t){whole < UINT32_MAX ? (uint32_t)whole : UINT32_MAX}, size);
    else
        memcpy(value, &whole, sizeof whole);
}

static bool read_whole(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    bool may_be_all = item->about->kind == &whole_or_all_kind;
    uint64_t whole = CUTLINE_ALL_POINTS;
    if (!(may_be_all && strcasecmp(item->text, "all") == 0) &&
        !option_parse_whole(item->text, &whole))
        return option_refuse(ctx, item,
                             may_be_all ? "a whole number or \"all\""
                                        : "a whole number from 0 to 2^64 - 1");
    store_whole(value, item->about->members[0].size, whole);
    return within_range(ctx, item->about, (double)whole);
}

static bool read_choice(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    const char *const *choices = item->about->choices;
    for (size_t i = 0; choices[i]; i++)
        if (strcasecmp(choices[i], item->text) == 0) {
            store_whole(value, item->about->members[0].size, i);
            return true;
        }
    char wanted[256] = "";
    for (size_t i = 0, length = 0; choices[i] && length < sizeof wanted; i++) {
        const char *joint = choices[i + 1] ? ", " : " or ";
        length += (size_t)snprintf(wanted + length, sizeof wanted - length, "%s%s",
                                   i > 0 ? joint : "", choices[i]);
    }
    return option_refuse(ctx, item, wanted);
}

/* `second` gets the library's part of it. */
static bool read_transform(context *ctx, const option_item *item, void *value, void *second)
{
    if (!read_choice(ctx, item, value, nullptr))
        return false;
    score_transform chosen = *(score_transform *)value;
    *(cutline_transform *)second =
        chosen == TRANSFORM_CONFIDENCE ? CUTLINE_TRANSFORM_NONE : (cutline_transform)chosen;
    return true;
}

/* `second` says whether rows are dropped, which a stored batch may say too. */
static bool read_missing(context *ctx, const option_item *item, void *value, void *second)
{
    const bool read = read_choice(ctx, item, value, nullptr);
    *(bool *)second = read && *(missing_rule *)value == MISSING_DROP;
    return read;
}

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t")] == '\0';
}

static bool read_label(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    label_set *labels = value;
    size_t count = labels->count;
    uint32_t index;
    if (is_blank(item->text))
        return option_refuse(ctx, item, "a label");
    if (!context_allows(ctx, LIMIT_classes, count + 1) ||
        !label_set_add(ctx, labels, item->text, strlen(item->text), &index))
        return false;
    return index == count ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`%s` lists \"%.80s\" twice.",
                       item->about->name, item->text);
}

static bool read_text(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    name_list *names = value;
    const char *name = item->text + strspn(item->text, " ");
    if (is_blank(name))
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`%s` has an empty %s.",
                           item->about->name, item->alone ? "value" : "item");
    return context_allows(ctx, LIMIT_columns, names->count + 1) &&
           context_allows(ctx, LIMIT_label_bytes, strlen(name)) &&
           name_list_extend(ctx, names, &(name_list){1, (char *[]){(char *)name}});
}

static bool read_column(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    if (is_blank(item->text))
        return option_refuse(ctx, item, "the name of a column");
    bool none = item->alone && strcmp(item->text + strspn(item->text, " "), "none") == 0;
    return none || read_text(ctx, item, value, nullptr);
}

static bool read_number_or_column(context *ctx, const option_item *item, void *value, void *second)
{
    double number;
    return option_parse_finite(item->text, &number) ? read_number(ctx, item, value, nullptr)
                                                    : read_column(ctx, item, second, nullptr);
}

static bool read_moment(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    return moment_read(item->text, value) ||
           option_refuse(ctx, item,
                         "a time with one reading, such as 2027-01-31, 2027-01-31T08:00:00Z, "
                         "1801382400 or now-7d");
}

static bool read_duration(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    return duration_read(item->text, value) ||
           option_refuse(
               ctx, item,
               "a whole number above 0 and a unit (ms, s, m, h, d, w, mo or y), such as 7d");
}

static bool read_lifetime(context *ctx, const option_item *item, void *value, void * /*second*/)
{
    const char *unit = item->text + strspn(item->text, "0123456789");
    *(duration *)value = (duration){};
    return strcmp(item->text, "forever") == 0 || strcmp(item->text, "none") == 0 ||
           (!has_unit_m(item->text) && strcmp(unit, "ms") != 0 &&
            duration_read(item->text, value)) ||
           option_refuse(ctx, item,
                         "forever, or a whole number above 0 and a unit (s, min, h, d, w, mo or "
                         "y), such as 90d");
}

const option_kind number_kind = {"number", false, read_number};
const option_kind whole_kind = {"integer", false, read_whole};
const option_kind whole_or_all_kind = {"integer or all", false, read_whole};
const option_kind choice_kind = {"string", false, read_choice};
const option_kind transform_kind = {"string", false, read_transform};
const option_kind missing_kind = {"string", false, read_missing};
const option_kind label_name_kind = {"label", true, read_label};
const option_kind column_name_kind = {"string", true, read_column};
const option_kind text_kind = {"string", false, read_text};
const option_kind moment_kind = {"string", false, read_moment};
const option_kind duration_kind = {"string", false, read_duration};
const option_kind lifetime_kind = {"string", false, read_lifetime};
const option_kind number_or_column_kind = {"number or string", true, read_number_or_column};

static bool same_numbers(const void *first, const void *second)
{
    const number_list *a = first, *b = second;
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i] == b->items[i];
    return same;
}

static bool same_names(const void *first, const void *second)
{
    const name_list *a = first, *b = second;
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->items[i], b->items[i]) == 0;
    return same;
}

static bool same_labels(const void *first, const void *second)
{
    const label_set *a = first, *b = second;
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->items[i].text, b->items[i].text) == 0;
    return same;
}

static void release_numbers(context *ctx, void *value)
{
    context_free(ctx, ((number_list *)value)->items);
}

static void release_names(context *ctx, void *value)
{
    name_list_free(ctx, value);
}

static void release_labels(context *ctx, void *value)
{
    label_set_free(ctx, value);
}

const option_storage number_list_storage = {same_numbers, release_numbers};
const option_storage name_list_storage = {same_names, release_names};
const option_storage label_set_storage = {same_labels, release_labels};
