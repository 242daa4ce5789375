/* Finds options by name, and sets them from text or JSON. */
#include "api/options.h"

#include "api/number.h"
#include "api/options/row.h"
#include "api/spelling.h"

#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

static const option_description descriptions[OPTION_COUNT] = {
#define OPTION(id, text, when, how, shown, ...)                                                    \
    {.name = (text), .use = (when), how, .argument = (shown), .summary = __VA_ARGS__},
#include "api/options/list.h"
#undef OPTION
};

/* What people type for an option, which spelling alone would not find. */
static const struct {
    const char *name;
    option meant;
    const char *advice;
} synonyms[] = {
    {"pos_label", OPTION_POSITIVE, ""},
    {"y_true", OPTION_LABELS, ""},
    {"y_score", OPTION_SCORES, ""},
    {"y_pred", OPTION_PREDICTIONS, ""},
    {"sample_weight", OPTION_WEIGHTS, ""},
    {"random_state", OPTION_SEED, ""},
    {"n_resamples", OPTION_BOOTSTRAP, ""},
    {"cutoff", OPTION_THRESHOLD, ""},
    {"min_sensitivity", OPTION_MIN_RECALL, ""},
    {"min_tpr", OPTION_MIN_RECALL, ""},
    {"min_ppv", OPTION_MIN_PRECISION, ""},
    {"min_specificity", OPTION_MAX_FPR, ", which is 1 minus the specificity"},
    {"min_tnr", OPTION_MAX_FPR, ", which is 1 minus the true negative rate"},
    {"max_fnr", OPTION_MIN_RECALL, ", which is 1 minus the false negative rate"},
    {"max_miss_rate", OPTION_MIN_RECALL, ", which is 1 minus the miss rate"},
    {"max_fdr", OPTION_MIN_PRECISION, ", which is 1 minus the false discovery rate"},
};

const option_description *option_describe(option which)
{
    return &descriptions[which];
}

option option_named(const char *name, size_t length)
{
    option which = 0;
    while (which < OPTION_COUNT && (strlen(descriptions[which].name) != length ||
                                    memcmp(descriptions[which].name, name, length) != 0))
        which++;
    return which;
}

const char *option_offer_names(spelling *search)
{
    const char *advice = "";
    for (option which = 0; which < OPTION_COUNT; which++)
        spelling_offer(search, descriptions[which].name);
    for (size_t i = 0; i < countof(synonyms); i++) {
        spelling_offer(search, synonyms[i].name);
        if (search->nearest == synonyms[i].name) {
            search->nearest = descriptions[synonyms[i].meant].name;
            advice = synonyms[i].advice;
        }
    }
    return advice;
}

static bool find_option(context *ctx, const char *name, option *which)
{
    *which = option_named(name, strlen(name));
    if (*which < OPTION_COUNT)
        return true;
    spelling search = {.typed = name};
    const char *advice = option_offer_names(&search);
    return problem_set(&ctx->problem, PROBLEM_UNKNOWN_OPTION,
                       "There is no option \"%.80s\". The nearest is \"`%s`\"%s.", name,
                       search.nearest, advice);
}

/* ---- The members that hold a value ---------------------------------------------------------- */

static void *member_in(options *chosen, option_member member)
{
    return (char *)chosen + member.offset;
}

options options_default()
{
    return (options){.metrics = cutline_default_options()};
}

static void release_value(context *ctx, options *chosen, const option_description *about)
{
    for (size_t i = 0; i < countof(about->members); i++)
        if (about->members[i].storage)
            about->members[i].storage->release(ctx, member_in(chosen, about->members[i]));
}

static void reset_value(context *ctx, options *chosen, const option_description *about)
{
    release_value(ctx, chosen, about);
    options usual = options_default();
    for (size_t i = 0; i < countof(about->members); i++)
        memcpy(member_in(chosen, about->members[i]), member_in(&usual, about->members[i]),
               about->members[i].size);
}

static bool same_value(const option_description *about, options *a, options *b)
{
    bool same = true;
    for (size_t i = 0; same && i < countof(about->members); i++) {
        option_member member = about->members[i];
        const void *first = member_in(a, member), *second = member_in(b, member);
        same = member.storage ? member.storage->same(first, second)
                              : memcmp(first, second, member.size) == 0;
    }
    return same;
}

void options_free(context *ctx, options *chosen)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        release_value(ctx, chosen, &descriptions[which]);
        context_free(ctx, chosen->first_text[which]);
    }
    *chosen = options_default();
}

/* ---- Values, item by item ------------------------------------------------------------------- */

static bool read_item(context *ctx, options *into, const option_item *item)
{
    const option_member *members = item->about->members;
    return item->about->kind->read(ctx, item, member_in(into, members[0]),
                                   member_in(into, members[1]));
}

/* Copies the item at `text` into `copy`, and returns where it ends. */
static const char *split_item(const char *text, const option_description *about, char *copy)
{
    for (; *text && !(option_takes_list(about) && *text == ',') && !(about->matrix && *text == ';');
         text++) {
        text += option_takes_list(about) && text[0] == '\\' && text[1] == ',';
        *copy++ = *text;
    }
    *copy = '\0';
    return text;
}

/* "A+" in a query arrives as "A ", and trimming would silently make that the class A. */
static bool keeps_its_plus(context *ctx, const option_item *item)
{
    const char *text = item->text;
    return !item->about->kind->verbatim || text[strspn(text, " \t")] == '\0' ||
           text[strlen(text) - 1] != ' ' ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "In `%s`, \"%.80s\" ends with a space. Remove it or, if a + was meant in a "
                       "query, write it as %%2B.",
                       item->about->name, text);
}

static bool refuse_matrix(context *ctx, const option_description *about)
{
    return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "`%s` must be square: as many numbers in each row as there are rows.",
                       about->name);
}

static bool has_square_rows(const char *text)
{
    size_t rows = 1, width = 1;
    for (const char *at = text; *at; at++)
        rows += *at == ';';
    for (const char *at = text; rows > 1; at++) {
        if (*at == ',')
            width++;
        else if ((*at == ';' || !*at) && (width != rows || !*at))
            return width == rows;
        else if (*at == ';')
            width = 1;
    }
    return true;
}

/* `whole` is false where the text is only a part of a list. */
static bool read_text(context *ctx, options *into, const option_description *about,
                      const char *text, bool whole)
{
    if (about->matrix && !has_square_rows(text))
        return refuse_matrix(ctx, about);
    char *copy = context_allocate(ctx, strlen(text) + 1, 1);
    bool ok = copy != nullptr;
    for (bool more = true; ok && more; whole = false) {
        text = split_item(text, about, copy);
        more = *text++ != '\0';
        option_item item = {about, copy, whole && !more};
        ok = keeps_its_plus(ctx, &item) && read_item(ctx, into, &item);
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

static bool read_json_items(context *ctx, options *into, const option_description *about,
                            const json_t *json)
{
    size_t count = json_is_array(json) ? json_array_size(json) : 1;
    bool shaped = count == 1 || (count > 1 && option_takes_list(about));
    for (size_t i = 0; shaped && i < count; i++) {
        char digits[NUMBER_MAX_LENGTH + 1];
        const json_t *scalar = json_is_array(json) ? json_array_get(json, i) : json;
        option_item item = {about, scalar_text(scalar, digits), count == 1};
        shaped = item.text != nullptr;
        if (shaped && !read_item(ctx, into, &item))
            return false;
    }
    return shaped || problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                                 "`%s` must be one number, string or boolean%s.", about->name,
                                 option_takes_list(about) ? ", or an array of them" : "");
}

static bool read_json(context *ctx, options *into, const option_description *about,
                      const json_t *json)
{
    /* The items of such a list are words of ours, so a string can be split as in a query. */
    if (json_is_string(json) && option_takes_list(about) && !about->kind->verbatim &&
        (about->kind != &number_kind || about->matrix))
        return read_text(ctx, into, about, json_string_value(json), true);
    if (!about->matrix || !json_is_array(json_array_get(json, 0)))
        return read_json_items(ctx, into, about, json);
    bool ok = true;
    for (size_t row = 0; ok && row < json_array_size(json); row++)
        ok = json_array_size(json_array_get(json, row)) == json_array_size(json)
                 ? read_json_items(ctx, into, about, json_array_get(json, row))
                 : refuse_matrix(ctx, about);
    return ok;
}

/* ---- Setting, and setting again ------------------------------------------------------------- */

static bool suits_library(context *ctx, const options *chosen)
{
    cutline_error error;
    if (cutline_check_options(&chosen->metrics, &error) == CUTLINE_OK)
        return true;
    problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`%s` ", error.field);
    message_append_fixed(ctx->problem.detail, &ctx->problem.named, error.message);
    return problem_add(&ctx->problem, ".");
}

/* Reads `text`, or else `json`, aside, and tells whether the option already has that value. */
static bool read_again(context *ctx, options *chosen, const option_description *about,
                       const char *text, const json_t *json, bool *same)
{
    options again = options_default();
    bool ok =
        text ? read_text(ctx, &again, about, text, true) : read_json(ctx, &again, about, json);
    *same = ok && same_value(about, chosen, &again);
    release_value(ctx, &again, about);
    return ok;
}

static bool refuse_second_value(context *ctx, const option_description *about)
{
    return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "`%s` is given twice with different values. Give it once.", about->name);
}

/* Repeats that all agree are one value. With the first that differs, they become items. */
static bool add_to_list(context *ctx, options *chosen, option which, const char *text)
{
    const option_description *about = &descriptions[which];
    size_t *repeats = &chosen->agreeing_repeats[which];
    bool ok = true, same = false;
    if (*repeats > 0 && !read_again(ctx, chosen, about, text, nullptr, &same))
        return false;
    if (same) {
        ++*repeats;
        return true;
    }
    if (*repeats > 0)
        reset_value(ctx, chosen, about);
    for (; ok && *repeats > 0; --*repeats)
        ok = read_text(ctx, chosen, about, chosen->first_text[which], false);
    return ok && read_text(ctx, chosen, about, text, false);
}

bool options_set_text(context *ctx, options *chosen, const char *name, const char *value)
{
    option which;
    if (!find_option(ctx, name, &which))
        return false;
    const option_description *about = &descriptions[which];
    const char *text = value ? value : "";
    bool same;
    if (chosen->first_text[which])
        return add_to_list(ctx, chosen, which, text);
    if (chosen->given[which])
        return read_again(ctx, chosen, about, text, nullptr, &same) &&
               (same || refuse_second_value(ctx, about));
    chosen->given[which] = true;
    chosen->agreeing_repeats[which] = 1;
    if (option_takes_list(about) &&
        !(chosen->first_text[which] = context_string(ctx, text, strlen(text))))
        return false;
    return read_text(ctx, chosen, about, text, true) && suits_library(ctx, chosen);
}

bool options_set_json(context *ctx, options *chosen, const char *name, const json_t *value)
{
    option which;
    if (!find_option(ctx, name, &which))
        return false;
    const option_description *about = &descriptions[which];
    bool same;
    if (json_is_null(value))
        return true;
    if (chosen->given[which])
        return read_again(ctx, chosen, about, nullptr, value, &same) &&
               (same || refuse_second_value(ctx, about));
    chosen->given[which] = true;
    return read_json(ctx, chosen, about, value) && suits_library(ctx, chosen);
}
