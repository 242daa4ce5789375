#include "api/evaluation/reference.h"

#include "api/classes/resolved.h"
#include "api/classes/vocabulary.h"
#include "api/output/document.h"

#include <math.h>
#include <stdcountof.h>

#define REFUSE(...) problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, __VA_ARGS__)

/* ---- Options -------------------------------------------------------------------------------- */

static void copy_class_choices(const options *from, options *to)
{
    to->task = from->task;
    to->transform = from->transform;
    to->metrics.transform = from->metrics.transform;
    to->metrics.direction = from->metrics.direction;
    for (option which = 0; which < OPTION_COUNT; which++)
        if (option_describe(which)->use == FOR_CLASSES)
            to->given[which] = from->given[which];
}

static bool copy_labels(context *ctx, const label_set *from, label_set *to)
{
    return class_add_all(ctx, to, from->items, from->count);
}

bool reference_copy_class_options(context *ctx, const options *request, options *own)
{
    copy_class_choices(request, own);
    return copy_labels(ctx, &request->positive, &own->positive) &&
           copy_labels(ctx, &request->classes, &own->classes) &&
           copy_labels(ctx, &request->ignore_label, &own->ignore_label);
}

options reference_options(const options *request, const options *own, const table *rows)
{
    options made = *request;
    copy_class_choices(own, &made);
    made.classes = own->classes;
    made.ignore_label = own->ignore_label;
    made.positive = own->positive.count > 0 ? own->positive : request->positive;
    made.given[OPTION_POSITIVE] = made.positive.count > 0;

    static constexpr option unwanted[] = {OPTION_FROM,     OPTION_TO,      OPTION_STEP,
                                          OPTION_PLOT,     OPTION_X_SCALE, OPTION_PARTIAL_FPR,
                                          OPTION_REFERENCE};
    for (size_t i = 0; i < countof(unwanted); i++)
        made.given[unwanted[i]] = false;
    made.fields = made.requirements = (name_list){};
    made.at = (target_list){};
    made.format = FORMAT_JSON;
    if (rows->groups.width == 0)
        made.by = made.where = (name_list){};

    cutline_options *settings = &made.metrics;
    settings->keep_scores = true;
    settings->parts = CUTLINE_PART(RECOMMENDED) | CUTLINE_PART(CLASSES) | CUTLINE_PART(GROUPS);
    settings->bootstrap = settings->max_points = settings->worst = 0;
    settings->confidence = NAN;
    if (isnan(settings->min_recall) && isnan(settings->max_fpr)) /* it was the gate's */
        settings->assurance = NAN;
    return made;
}

/* ---- Classes -------------------------------------------------------------------------------- */

static bool same_text(const label *a, const label *b)
{
    return a->text && b->text && strcmp(a->text, b->text) == 0;
}

/* With no label to go by, the columns of scores are taken to mean what the reference's do. */
static bool adopt_classes(context *ctx, evaluation *result, const evaluation *earlier)
{
    const resolved_classes *known = earlier->resolved;
    const table_column *own = &result->batch->scores, *other = &earlier->batch->scores;
    bool alike = result->resolved->assumed_columns != 2 ||
                 same_text(&known->pair[1], &known->classes.items[known->classes.count - 1]);
    for (size_t i = 0; own->named && other->named && own->sources.count > 1 &&
                       i < own->sources.count && i < other->sources.count;
         i++)
        alike &= strcmp(own->sources.items[i], other->sources.items[i]) == 0;
    result->class_labels = earlier->class_labels;
    return alike || REFUSE("No row has a label, so it is not evident which score belongs to which "
                           "class of the `reference`. List them in `classes`.");
}

static bool match_classes(context *ctx, evaluation *result, const evaluation *earlier)
{
    const label *own = result->class_labels, *other = earlier->class_labels;
    /* The library refuses another task or size. */
    if (result->task != earlier->task || result->class_count != earlier->class_count ||
        earlier->resolved->assumed_columns > 0)
        return true;
    if (result->resolved->assumed_columns > 0)
        return adopt_classes(ctx, result, earlier);
    if (result->task == CUTLINE_BINARY)
        return !(same_text(&own[1], &other[0]) || same_text(&own[0], &other[1])) ||
               REFUSE("The positive class is \"%.80s\", but that of the `reference` is \"%.80s\".",
                      own[1].text, other[1].text);
    for (size_t k = 0; k < result->class_count; k++)
        if (!same_text(&own[k], &other[k]))
            return REFUSE("The classes are %.300s, but those of the `reference` are %.300s. Put "
                          "both in one order with `classes`.",
                          list_labels(&result->resolved->classes).text,
                          list_labels(&earlier->resolved->classes).text);
    return true;
}

/* ---- Groups --------------------------------------------------------------------------------- */

static bool spell_group(document *key, const evaluation *result, size_t group)
{
    const label *values = &result->group_values[group * result->group_columns];
    key->length = 0;
    for (size_t i = 0; i < result->group_columns; i++)
        document_append(key, values[i].text, strlen(values[i].text) + 1);
    return !key->failed;
}

static bool pair_groups(context *ctx, const evaluation *result, const evaluation *earlier,
                        size_t count, size_t *groups)
{
    [[gnu::cleanup(document_free)]] document key = {.ctx = ctx};
    dictionary known = {};
    bool done = true;
    for (uint32_t i = 0; done && i < earlier->reports->group_count; i++)
        done =
            spell_group(&key, earlier, i) && dictionary_add(ctx, &known, key.text, key.length, i);
    for (size_t i = 0; done && i < count && (done = spell_group(&key, result, i)); i++) {
        const uint32_t found = dictionary_find(&known, key.text, key.length);
        groups[i] = found == DICTIONARY_ABSENT ? CUTLINE_NO_GROUP : found;
    }
    dictionary_free(ctx, &known);
    return done;
}

bool reference_apply(context *ctx, evaluation *result, size_t group_count, size_t **groups)
{
    if (!options_has(result->options, OPTION_REFERENCE))
        return true;
    const evaluation *earlier = result->options->reference_result;
    if (!earlier)
        return REFUSE("`reference` names a stored run, and applies only to the report of another. "
                      "Store these rows in a run, and ask that for its drift.");
    result->settings.reference = earlier->reports;
    if (!match_classes(ctx, result, earlier))
        return false;
    if (group_count == 0 || earlier->reports->group_count == 0)
        return true;
    result->settings.reference_groups = *groups =
        context_allocate(ctx, group_count, sizeof **groups);
    return *groups && pair_groups(ctx, result, earlier, group_count, *groups);
}
