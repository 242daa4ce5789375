/* The table of options, and how each kind of value is read and compared. */
#include "api/options.h"

#include "api/number.h"
#include "api/spelling.h"

#include <errno.h>
#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum value_kind { NUMBER, WHOLE, POINTS, SEED, CHOICE, FLAG, LABELS, NAMES } value_kind;

typedef struct option_entry {
    option_description about;
    value_kind kind;
    bool list; /* takes several items */
    size_t offset;
    size_t list_offset; /* of the number_list that holds several numbers */
} option_entry;

static const char *const transforms[] = {"none", "softmax", "sigmoid", nullptr};
static const char *const tasks[] = {"binary", "multiclass", "multilabel", nullptr};
static const char *const objectives[] = {"cost",   "f_beta",    "youden", "mcc",
                                         "recall", "precision", nullptr};
static const char *const missing_rules[] = {"refuse", "drop", nullptr};
static const char *const formats[] = {"json", "text", "html", "svg", nullptr};
static const char *const plots[] = {"roc", "pr", "cost", "confusion", "calibration", nullptr};

#define AT(member) .offset = offsetof(options, member)
#define OR_LIST(member) .list = true, .list_offset = offsetof(options, member)

// clang-format off
static const option_entry entries[OPTION_COUNT] = {
    [OPTION_COST_RATIO] = {{"cost_ratio", "R[,R...]", nullptr,
        "cost of a false negative / a false positive (1)"},
        NUMBER, AT(metrics.cost_ratio), OR_LIST(cost_ratios)},
    [OPTION_PREVALENCE] = {{"prevalence", "P", nullptr,
        "share of positives in deployment"}, NUMBER, AT(metrics.prevalence)},
    [OPTION_THRESHOLD] = {{"threshold", "T[,T...]", nullptr,
        "where the metrics are taken (0.5)"}, NUMBER, AT(metrics.threshold), OR_LIST(thresholds)},
    [OPTION_TRANSFORM] = {{"transform", nullptr, transforms,
        "turn logits into probabilities first"}, CHOICE, AT(metrics.transform)},
    [OPTION_BETA] = {{"beta", "B", nullptr,
        "weight of recall in f_beta (1)"}, NUMBER, AT(metrics.beta)},
    [OPTION_POSITIVE] = {{"positive", "LABEL", nullptr,
        "the positive class"}, LABELS, AT(positive)},
    [OPTION_CLASSES] = {{"classes", "A,B,...", nullptr,
        "class of each score column; order of the report"}, LABELS, AT(classes), .list = true},
    [OPTION_TASK] = {{"task", nullptr, tasks,
        "where the shapes do not tell"}, CHOICE, AT(task)},
    [OPTION_OBJECTIVE] = {{"objective", nullptr, objectives,
        "what the recommendation optimises (cost)"}, CHOICE, AT(metrics.objective)},
    [OPTION_MIN_RECALL] = {{"min_recall", "P", nullptr,
        "recommend only cuts with at least this recall"}, NUMBER, AT(metrics.min_recall)},
    [OPTION_MIN_PRECISION] = {{"min_precision", "P", nullptr,
        "... with at least this precision"}, NUMBER, AT(metrics.min_precision)},
    [OPTION_MAX_FPR] = {{"max_fpr", "P", nullptr,
        "... with at most this false positive rate"}, NUMBER, AT(metrics.max_fpr)},
    [OPTION_MAX_ALERT_RATE] = {{"max_alert_rate", "P", nullptr,
        "... that call at most this share positive"}, NUMBER, AT(metrics.max_alert_rate)},
    [OPTION_ASSURANCE] = {{"assurance", "P", nullptr,
        "chance that recall and FPR bounds hold on new data"}, NUMBER, AT(metrics.assurance)},
    [OPTION_TOP_K] = {{"top_k", "K", nullptr,
        "add top-k accuracy"}, WHOLE, AT(metrics.top_k)},
    [OPTION_CONFIDENCE] = {{"confidence", "P", nullptr,
        "add intervals at this level"}, NUMBER, AT(metrics.confidence)},
    [OPTION_BOOTSTRAP] = {{"bootstrap", "N", nullptr,
        "number of resamples (0)"}, WHOLE, AT(metrics.bootstrap)},
    [OPTION_SEED] = {{"seed", "N", nullptr,
        "seed of the resamples (0)"}, SEED, AT(metrics.seed)},
    [OPTION_MAX_POINTS] = {{"max_points", "N|all", nullptr,
        "most points in a curve; 0 for no curves (256)"}, POINTS, AT(metrics.max_points)},
    [OPTION_MISSING] = {{"missing", nullptr, missing_rules,
        "what to do with incomplete rows (refuse)"}, FLAG, AT(drop_missing)},
    [OPTION_FORMAT] = {{"format", nullptr, formats,
        "form of the report"}, CHOICE, AT(format)},
    [OPTION_PLOT] = {{"plot", nullptr, plots,
        "what an SVG shows (roc)"}, CHOICE, AT(plot)},
    [OPTION_LABELS] = {{"labels", "NAME[,...]", nullptr,
        "column of true classes, or one per label"}, NAMES, AT(columns[ROLE_LABELS]), .list = true},
    [OPTION_SCORES] = {{"scores", "NAME[,...]", nullptr,
        "column of scores, or one per class or model"},
        NAMES, AT(columns[ROLE_SCORES]), .list = true},
    [OPTION_PREDICTIONS] = {{"predictions", "NAME[,...]", nullptr,
        "column of predicted classes, or one per label"},
        NAMES, AT(columns[ROLE_PREDICTIONS]), .list = true},
    [OPTION_WEIGHTS] = {{"weights", "NAME", nullptr,
        "column of how much each row matters"}, NAMES, AT(columns[ROLE_WEIGHTS])},
    [OPTION_COUNTS] = {{"counts", "NAME", nullptr,
        "column of how many cases each row stands for"}, NAMES, AT(columns[ROLE_COUNTS])},
    [OPTION_GROUPS] = {{"groups", "NAME", nullptr,
        "column of slices, each with a report of its own"}, NAMES, AT(columns[ROLE_GROUPS])},
};
// clang-format on

static_assert(sizeof(cutline_task) == sizeof(unsigned), "a CHOICE is stored as an unsigned");

static void *member_at(options *chosen, size_t offset)
{
    return (char *)chosen + offset;
}

options options_default()
{
    return (options){.metrics = cutline_default_options()};
}

void options_free(context *ctx, options *chosen)
{
    context_free(ctx, chosen->cost_ratios.items);
    context_free(ctx, chosen->thresholds.items);
    label_set_free(ctx, &chosen->positive);
    label_set_free(ctx, &chosen->classes);
    for (role which = 0; which < ROLE_COUNT; which++)
        name_list_free(ctx, &chosen->columns[which]);
    *chosen = options_default();
}

option option_named(const char *name, size_t length)
{
    option which = 0;
    while (which < OPTION_COUNT && (strlen(entries[which].about.name) != length ||
                                    memcmp(entries[which].about.name, name, length) != 0))
        which++;
    return which;
}

const option_description *option_describe(option which)
{
    return &entries[which].about;
}

/* ---- One item of a value -------------------------------------------------------------------- */

typedef struct item {
    const option_entry *entry;
    const char *text;
    size_t index, count; /* its place among the value's items */
} item;

static bool refuse(context *ctx, const item *part, const char *wanted)
{
    return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "%s must be %s, not \"%.80s\".",
                       part->entry->about.name, wanted, part->text);
}

/* A query turns the + of "1e+3" into a space, so a space after the e is read as one. */
static bool parse_finite(const char *text, double *value)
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
    if (!parse_finite(text, &number) || number < 0 || number >= 0x1p64 || number != floor(number))
        return false;
    *value = (uint64_t)number;
    return true;
}

static bool read_number(context *ctx, options *into, const item *part)
{
    double *value = member_at(into, part->entry->offset);
    if (part->count > 1) {
        number_list *list = member_at(into, part->entry->list_offset);
        if (!list->items && !(list->items = context_allocate(ctx, part->count, sizeof(double))))
            return false;
        list->count = part->index + 1;
        value = &list->items[part->index];
    }
    return parse_finite(part->text, value) || refuse(ctx, part, "a finite number, such as 0.25");
}

static bool read_whole(context *ctx, options *into, const item *part)
{
    const option_entry *entry = part->entry;
    uint64_t value = CUTLINE_ALL_POINTS;
    bool all = entry->kind == POINTS && strcasecmp(part->text, "all") == 0;
    if (!all && !option_parse_whole(part->text, &value))
        return refuse(ctx, part,
                      entry->kind == POINTS ? "a whole number or \"all\""
                                            : "a whole number from 0 to 2^64 - 1");
    if (entry->kind == SEED)
        *(uint64_t *)member_at(into, entry->offset) = value;
    else
        *(size_t *)member_at(into, entry->offset) = value < SIZE_MAX ? (size_t)value : SIZE_MAX;
    return true;
}

static bool refuse_choice(context *ctx, const item *part)
{
    char wanted[128] = "";
    const char *const *choices = part->entry->about.choices;
    for (size_t i = 0, length = 0; choices[i] && length < sizeof wanted; i++) {
        const char *joint = choices[i + 1] ? ", " : " or ";
        length += (size_t)snprintf(wanted + length, sizeof wanted - length, "%s%s",
                                   i > 0 ? joint : "", choices[i]);
    }
    return refuse(ctx, part, wanted);
}

static bool read_choice(context *ctx, options *into, const item *part)
{
    const option_entry *entry = part->entry;
    unsigned index = 0;
    while (entry->about.choices[index] && strcasecmp(entry->about.choices[index], part->text) != 0)
        index++;
    if (!entry->about.choices[index])
        return refuse_choice(ctx, part);
    if (entry->kind == FLAG)
        *(bool *)member_at(into, entry->offset) = index;
    else
        memcpy(member_at(into, entry->offset), &index, sizeof index);
    return true;
}

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t")] == '\0';
}

static bool read_label(context *ctx, options *into, const item *part)
{
    uint32_t index;
    if (is_blank(part->text))
        return refuse(ctx, part, "a label");
    if (!context_allows(ctx, LIMIT_classes, part->count) ||
        !label_set_add(ctx, member_at(into, part->entry->offset), part->text, strlen(part->text),
                       &index))
        return false;
    return index == part->index ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "%s lists \"%.80s\" twice.",
                       part->entry->about.name, part->text);
}

static bool read_name(context *ctx, options *into, const item *part)
{
    name_list *names = member_at(into, part->entry->offset);
    const char *name = part->text + strspn(part->text, " ");
    if (is_blank(name))
        return refuse(ctx, part, "the name of a column");
    if (part->count == 1 && part->entry != &entries[OPTION_LABELS] && strcmp(name, "none") == 0)
        return true;
    if (!context_allows(ctx, LIMIT_columns, part->count) ||
        !context_allows(ctx, LIMIT_label_bytes, strlen(name)))
        return false;
    if (!names->items && !(names->items = context_allocate(ctx, part->count, sizeof(char *))))
        return false;
    names->items[part->index] = context_string(ctx, name, strlen(name));
    names->count = part->index + 1;
    return names->items[part->index] != nullptr;
}

/* ---- Kinds of value ------------------------------------------------------------------------- */

static bool same_labels(const void *first, const void *second)
{
    const label_set *a = first, *b = second;
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->items[i].text, b->items[i].text) == 0;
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

static bool same_numbers(const number_list *a, const number_list *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i] == b->items[i];
    return same;
}

static const struct {
    bool (*read)(context *ctx, options *into, const item *part);
    size_t size; /* of a value that is compared byte by byte */
    bool (*same)(const void *first, const void *second);
} kinds[] = {
    [NUMBER] = {read_number, sizeof(double), nullptr},
    [WHOLE] = {read_whole, sizeof(size_t), nullptr},
    [POINTS] = {read_whole, sizeof(size_t), nullptr},
    [SEED] = {read_whole, sizeof(uint64_t), nullptr},
    [CHOICE] = {read_choice, sizeof(unsigned), nullptr},
    [FLAG] = {read_choice, sizeof(bool), nullptr},
    [LABELS] = {read_label, 0, same_labels},
    [NAMES] = {read_name, 0, same_names},
};

static bool same_value(const option_entry *entry, options *a, options *b)
{
    const void *first = member_at(a, entry->offset), *second = member_at(b, entry->offset);
    if (kinds[entry->kind].same)
        return kinds[entry->kind].same(first, second);
    return memcmp(first, second, kinds[entry->kind].size) == 0 &&
           (!entry->list ||
            same_numbers(member_at(a, entry->list_offset), member_at(b, entry->list_offset)));
}

/* ---- Whole values --------------------------------------------------------------------------- */

static size_t count_text_items(const char *text)
{
    size_t count = 1;
    for (const char *at = text; (at = strchr(at, ',')); at++)
        count += at == text || at[-1] != '\\';
    return count;
}

/* Copies the item at `text` into `copy`, and returns where the next one starts. */
static const char *split_item(const char *text, bool list, char *copy)
{
    for (; *text && !(list && *text == ','); text++) {
        text += list && text[0] == '\\' && text[1] == ',';
        *copy++ = *text;
    }
    *copy = '\0';
    return text + (*text == ',');
}

/* "A+" in a query arrives as "A ", and trimming would silently make that the class A. */
static bool keeps_its_plus(context *ctx, const item *part)
{
    bool named = part->entry->kind == LABELS || part->entry->kind == NAMES;
    return !named || is_blank(part->text) || part->text[strlen(part->text) - 1] != ' ' ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "In %s, \"%.80s\" ends with a space. Remove it or, if a + was meant in a "
                       "query, write it as %%2B.",
                       part->entry->about.name, part->text);
}

static bool read_text(context *ctx, options *into, const option_entry *entry, const void *value)
{
    const char *text = value;
    char *copy = context_allocate(ctx, strlen(text) + 1, 1);
    item part = {entry, copy, 0, entry->list ? count_text_items(text) : 1};
    bool ok = copy != nullptr;
    for (; ok && part.index < part.count; part.index++) {
        text = split_item(text, entry->list, copy);
        ok = keeps_its_plus(ctx, &part) && kinds[entry->kind].read(ctx, into, &part);
    }
    context_free(ctx, copy);
    return ok;
}

/* The text of a scalar, perhaps in `digits`; NULL for anything else. */
static const char *scalar_text(const json_t *value, char digits[NUMBER_MAX_LENGTH + 1])
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    if (json_is_integer(value))
        snprintf(digits, NUMBER_MAX_LENGTH + 1, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        *number_format(digits, json_real_value(value)) = '\0';
    else
        return json_string_value(value);
    return digits;
}

static bool read_json(context *ctx, options *into, const option_entry *entry, const void *value)
{
    const json_t *json = value;
    item part = {entry, nullptr, 0, json_is_array(json) ? json_array_size(json) : 1};
    bool shaped = part.count == 1 || (part.count > 1 && entry->list);
    for (; shaped && part.index < part.count; part.index++) {
        char digits[NUMBER_MAX_LENGTH + 1];
        part.text =
            scalar_text(json_is_array(json) ? json_array_get(json, part.index) : json, digits);
        shaped = part.text != nullptr;
        if (shaped && !kinds[entry->kind].read(ctx, into, &part))
            return false;
    }
    return shaped || problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                                 "%s must be one number, string or boolean%s.", entry->about.name,
                                 entry->list ? ", or an array of them" : "");
}

void option_offer_names(spelling *search)
{
    static const struct {
        const char *name;
        option meant;
    } scikit_learn[] = {{"pos_label", OPTION_POSITIVE},
                        {"y_true", OPTION_LABELS},
                        {"y_score", OPTION_SCORES},
                        {"y_pred", OPTION_PREDICTIONS}};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        spelling_offer(search, entries[i].about.name);
    for (size_t i = 0; i < countof(scikit_learn); i++) {
        spelling_offer(search, scikit_learn[i].name);
        if (search->nearest == scikit_learn[i].name)
            search->nearest = entries[scikit_learn[i].meant].about.name;
    }
}

static bool find_option(context *ctx, const char *name, option *which)
{
    *which = option_named(name, strlen(name));
    if (*which < OPTION_COUNT)
        return true;
    spelling search = {.typed = name};
    option_offer_names(&search);
    return problem_set(&ctx->problem, PROBLEM_UNKNOWN_OPTION,
                       "There is no option \"%.80s\". The nearest is \"%s\".", name,
                       search.nearest);
}

static bool in_range(context *ctx, const options *chosen)
{
    cutline_error error;
    return cutline_check_options(&chosen->metrics, &error) == CUTLINE_OK ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "%s %s.", error.field, error.message);
}

typedef bool value_reader(context *ctx, options *into, const option_entry *entry,
                          const void *value);

static bool set_option(context *ctx, options *chosen, option which, value_reader *read,
                       const void *value)
{
    const option_entry *entry = &entries[which];
    if (!options_has(chosen, which)) {
        chosen->given |= UINT32_C(1) << which;
        return read(ctx, chosen, entry, value) && in_range(ctx, chosen);
    }
    options repeat = options_default();
    bool ok = read(ctx, &repeat, entry, value) &&
              (same_value(entry, chosen, &repeat) ||
               problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "%s is given twice with different values. Give it once%s.",
                           entry->about.name, entry->list ? ", with commas in a list" : ""));
    options_free(ctx, &repeat);
    return ok;
}

bool options_set_text(context *ctx, options *chosen, const char *name, const char *value)
{
    option which;
    return find_option(ctx, name, &which) &&
           set_option(ctx, chosen, which, read_text, value ? value : "");
}

bool options_set_json(context *ctx, options *chosen, const char *name, const json_t *value)
{
    option which;
    return find_option(ctx, name, &which) &&
           (json_is_null(value) || set_option(ctx, chosen, which, read_json, value));
}
