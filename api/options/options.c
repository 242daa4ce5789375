/* Finds options by name, and sets them from text or JSON. */
#include "api/options/options.h"

#include "api/base/spelling.h"
#include "api/options/row.h"
#include "api/options/values.h"

#include <stdcountof.h>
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
    for (option which = 0; length > 0 && which < OPTION_COUNT; which++) {
        const char *known = descriptions[which].name;
        if (*known == *name && strlen(known) == length && memcmp(known, name, length) == 0)
            return which;
    }
    return OPTION_COUNT;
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
    problem_set(&ctx->problem, PROBLEM_UNKNOWN_OPTION,
                "There is no option \"%.80s\". The nearest is \"`%s`\"%s.", name, search.nearest,
                advice);
    return false;
}

options options_default()
{
    return (options){.metrics = cutline_default_options(), .now = instant_now()};
}

void options_free(context *ctx, options *chosen)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        option_value_release(ctx, chosen, &descriptions[which]);
        context_free(ctx, chosen->first_text[which]);
    }
    *chosen = options_default();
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
    bool ok = text ? option_read_text(ctx, &again, about, text, true)
                   : option_read_json(ctx, &again, about, json);
    *same = ok && option_values_equal(about, chosen, &again);
    option_value_release(ctx, &again, about);
    return ok;
}

static bool refuse_second_value(context *ctx, const options *chosen, option which)
{
    const option_description *about = &descriptions[which];
    if (chosen->from_run[which])
        return problem_set(&ctx->problem, PROBLEM_BATCH_MISMATCH,
                           "`%s` differs from the value that the run keeps. Leave it out, or use "
                           "another run.",
                           about->name);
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
    if (*repeats > 0) {
        options usual = options_default();
        option_value_reset(ctx, chosen, about, &usual);
    }
    for (; ok && *repeats > 0; --*repeats)
        ok = option_read_text(ctx, chosen, about, chosen->first_text[which], false);
    return ok && option_read_text(ctx, chosen, about, text, false);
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
               (same || refuse_second_value(ctx, chosen, which));
    chosen->given[which] = true;
    chosen->agreeing_repeats[which] = 1;
    if (option_takes_list(about) &&
        !(chosen->first_text[which] = context_string(ctx, text, strlen(text))))
        return false;
    return option_read_text(ctx, chosen, about, text, true) && suits_library(ctx, chosen);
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
               (same || refuse_second_value(ctx, chosen, which));
    chosen->given[which] = true;
    return option_read_json(ctx, chosen, about, value) && suits_library(ctx, chosen);
}
