#include "api/report/requests/gate.h"

#include "api/report/cursor.h"
#include "api/report/fields/schema.h"
#include "api/report/requests/requirement.h"
#include "api/report/requests/tested.h"

#include <math.h>
#include <stdio.h>

static constexpr size_t MOST_REQUIREMENTS = 100;
static constexpr size_t USUAL_RESAMPLES = 1000;

#define X(NAME, code, words) static const char NAME[] = code;
CHECK_REASONS(X)
#undef X

/* ---- Before the report ---------------------------------------------------------------------- */

bool gate_check(context *ctx, const options *chosen, bool comparing)
{
    if (chosen->requirements.count > MOST_REQUIREMENTS)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`require` takes at most %zu bounds.", MOST_REQUIREMENTS);
    requirement rule;
    for (size_t i = 0; i < chosen->requirements.count; i++)
        if (!requirement_parse(ctx, chosen->requirements.items[i], comparing, ANY_CONDITIONS,
                               &rule))
            return false;
    return true;
}

static const field *last_step(const path *steps)
{
    return steps->steps[steps->depth - 1];
}

/* Under `assurance`, estimates need a limit. Sizes, p-values and intervals are no estimates, so
 * of a pair only the differences are. */
static bool needs_limit(const evaluation *result, const requirement *rule)
{
    const field *number = last_step(&rule->steps);
    if (isnan(result->options->metrics.assurance) || number->kind != FIELD_NUMBER)
        return false;
    if (rule->of_comparison)
        return strstr(number->name, "difference");
    return path_parts(&rule->steps, 0, 0) & ~(CUTLINE_PART(GROUPS) | CUTLINE_PART(CLASSES));
}

/* Each interval has its metric's path, under `intervals` in the same report. */
static bool find_interval(context *ctx, const requirement *rule, conditions holding, path *found)
{
    const char *own = rule->own_path;
    int outer = strncmp(own, "groups.", strlen("groups.")) == 0 ? (int)strlen("groups.") : 0;
    char text[sizeof rule->field + sizeof "intervals."];
    snprintf(text, sizeof text, "%.*sintervals.%s", outer, own, own + outer);
    holding |= IF_INTERVALS | IF_BOOTSTRAP;
    return (path_resolve(ctx, OPTION_REQUIRE, schema_root(false), holding, text, found) &&
            last_step(found)->kind == FIELD_INTERVAL) ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "%s has no confidence limit, so `assurance` cannot hold for it. Require it "
                       "in a request without that%s.",
                       rule->field,
                       rule->of_comparison ? ", or bound a change from a baseline" : "");
}

bool gate_prepare(context *ctx, evaluation *result, cutline_options *assured)
{
    cutline_options *settings = &result->settings;
    const name_list *texts = &result->options->requirements;
    *assured = *settings;
    assured->parts = 0;
    if (texts->count == 0)
        return true;
    if (settings->assurance <= 0.5)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`assurance` must be above 0.5 with `require`.");
    assured->confidence = 2 * settings->assurance - 1;
    if (isnan(settings->min_recall) && isnan(settings->max_fpr))
        assured->assurance = settings->assurance = NAN;
    conditions holding = conditions_of(result);
    bool done = gate_check(ctx, result->options, result->model_names);
    for (size_t i = 0; done && i < texts->count; i++) {
        requirement rule;
        path interval;
        if (!requirement_parse(ctx, texts->items[i], result->model_names, holding, &rule))
            return false;
        settings->parts |= path_parts(&rule.steps, holding, 0);
        if (!needs_limit(result, &rule))
            continue;
        done = rule.of_change ? tested_add(ctx, result, OPTION_REQUIRE, rule.own_path,
                                           &result->assured_changes)
                              : find_interval(ctx, &rule, holding, &interval);
        if (done)
            assured->parts |= path_parts(rule.of_change ? &rule.steps : &interval, holding, 0);
    }
    assured->tests = result->assured_changes.places;
    assured->test_count = result->assured_changes.count;
    if (assured->bootstrap == 0 && assured->parts & CUTLINE_PART(BOOTSTRAP))
        assured->bootstrap = USUAL_RESAMPLES;
    return done;
}

/* ---- The verdict ---------------------------------------------------------------------------- */

/* A place on a path. The estimate, the baseline's and the limit walk their lists in step. */
typedef struct walker {
    cursor at;
    const path *steps; /* NULL if this walker is not needed */
    size_t depth;
} walker;

typedef enum walker_kind : uint8_t { ESTIMATE, BASELINE, LIMIT, WALKERS } walker_kind;

typedef struct walkers {
    walker of[WALKERS];
} walkers;

typedef struct judging {
    context *ctx;
    const requirement *rule;
    check *outcome;
    size_t values, capacity;
    bool fitted;
    const cutline_test *test; /* of a change under `assurance`: that of the next value */
    char entry[1024];         /* the names of the lists' entries so far */
} judging;

/* Goes on to the next list, or to the end of the path. */
static void advance(walker *next)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a walker with steps stands on a field
    while (next->steps && next->depth < next->steps->depth && next->at.field->kind != FIELD_LIST)
        next->at = cursor_member(&next->at, next->steps->steps[next->depth++]);
}

/* Of an interval, the end that is nearer to breaking the bound. */
static double number_at(const walker *end, const requirement *rule)
{
    const cursor *at = &end->at;
    if (!at->value)
        return NAN;
    if (at->field->kind == FIELD_INTERVAL) {
        const cutline_interval *range = at->value;
        return is_floor(rule) ? range->low : range->high;
    }
    return at->field->kind == FIELD_COUNT ? (double)*(const size_t *)at->value
                                          : *(const double *)at->value;
}

static void keep_worst(const judging *job, double *worst, double value)
{
    if (job->values == 0 || isnan(value) || (is_floor(job->rule) ? value < *worst : value > *worst))
        *worst = value;
}

static bool note_failure(judging *job, const char *reason)
{
    check *outcome = job->outcome;
    outcome->passed = false;
    outcome->reason = outcome->reason ? outcome->reason : reason;
    return !job->entry[0] ||
           name_list_append(job->ctx, &outcome->failed, &job->capacity, job->entry);
}

static bool judge_value(judging *job, const walkers *ends)
{
    const requirement *rule = job->rule;
    double value = number_at(&ends->of[ESTIMATE], rule);
    if (ends->of[BASELINE].steps)
        value -= number_at(&ends->of[BASELINE], rule);
    double sure = ends->of[LIMIT].steps ? number_at(&ends->of[LIMIT], rule) : value;
    if (job->test) {
        sure = is_floor(rule) ? job->test->interval.low : job->test->interval.high;
        job->test++;
    }
    keep_worst(job, &job->outcome->value, value);
    keep_worst(job, &job->outcome->limit, sure);
    job->values++;
    const char *reason = isnan(value)  ? UNDEFINED
                         : job->fitted ? THRESHOLD_FITTED
                         : isnan(sure) ? NO_LIMIT
                                       : nullptr;
    return (!reason && requirement_is_met(rule, value) && requirement_is_met(rule, sure)) ||
           note_failure(job, reason);
}

static bool judge_from(judging *job, walkers here)
{
    for (walker_kind kind = 0; kind < WALKERS; kind++)
        advance(&here.of[kind]);
    const cursor *list = &here.of[ESTIMATE].at;
    if (!list->value || list->field->kind != FIELD_LIST)
        return judge_value(job, &here);
    if (list->length == 0)
        return note_failure(job, EMPTY_LIST);
    size_t named = strlen(job->entry);
    bool done = true;
    for (size_t i = 0; done && i < list->length; i++) {
        walkers item = here;
        for (walker *next = item.of; next < item.of + WALKERS; next++)
            if (next->steps && next->at.value && next->at.field->kind == FIELD_LIST &&
                i < next->at.length)
                next->at = cursor_item(&next->at, i);
            else
                next->at.value = nullptr;
        cursor_name_entry(&item.of[ESTIMATE].at, job->entry, sizeof job->entry, named);
        done = judge_from(job, item);
    }
    job->entry[named] = '\0';
    return done;
}

/* Whether a value of the pairs rests on a threshold that some model had fitted. */
static bool pairs_are_fitted(const evaluation *result, const requirement *rule)
{
    cutline_parts parts = path_parts(&rule->steps, 0, 0);
    for (size_t i = 0; strstr(rule->own_path, ".tests.") && i < result->tested.count; i++)
        parts |= result->tested.places[i].parts;
    bool fitted = false;
    for (size_t model = 0; model < result->report_count; model++)
        fitted |= has_fitted_threshold(&result->reports[model]);
    return fitted && parts & CUTLINE_PART(METRICS);
}

static bool judge_models(judging *job, const evaluation *result, const evaluation *assured)
{
    const requirement *rule = job->rule;
    path interval;
    bool limited = needs_limit(result, rule);
    if (limited && !rule->of_change &&
        !find_interval(job->ctx, rule, conditions_of(result), &interval))
        return false;
    bool at_threshold = path_parts(&rule->steps, 0, 0) & CUTLINE_PART(METRICS), done = true;
    for (size_t model = 0; done && model < result->report_count; model++) {
        if (model == result->settings.baseline)
            continue;
        walkers start = {.of[ESTIMATE] = {cursor_at_report(result, model), &rule->steps, 0}};
        if (rule->of_change)
            start.of[BASELINE] =
                (walker){cursor_at_report(result, result->settings.baseline), &rule->steps, 0};
        /* Each model but the baseline has a pair, in their order. */
        if (limited && rule->of_change)
            job->test =
                assured->comparison->pairs[model - (model > result->settings.baseline)].tests +
                tested_index(&result->assured_changes, rule->own_path);
        else if (limited)
            start.of[LIMIT] = (walker){cursor_at_report(assured, model), &interval, 0};
        job->fitted =
            at_threshold && (has_fitted_threshold(&result->reports[model]) ||
                             (rule->of_change &&
                              has_fitted_threshold(&result->reports[result->settings.baseline])));
        snprintf(job->entry, sizeof job->entry, "%s",
                 result->model_names ? result->model_names[model] : "");
        done = judge_from(job, start);
    }
    return done;
}

static bool judge(context *ctx, const evaluation *result, const evaluation *assured,
                  const char *text, check *outcome)
{
    requirement rule;
    if (!requirement_parse(ctx, text, result->model_names, conditions_of(result), &rule))
        return false;
    *outcome = (check){context_string(ctx, rule.field, strlen(rule.field)),
                       rule.relation,
                       rule.bound,
                       .value = NAN,
                       .limit = NAN,
                       .passed = true};
    judging job = {.ctx = ctx, .rule = &rule, .outcome = outcome};
    if (!outcome->field)
        return false;
    if (!rule.of_comparison)
        return judge_models(&job, result, assured);
    job.fitted = pairs_are_fitted(result, &rule);
    return judge_from(&job, (walkers){.of[ESTIMATE] = {cursor_at_root(result), &rule.steps, 0}});
}

bool gate_judge(context *ctx, evaluation *result, const evaluation *assured)
{
    const name_list *texts = &result->options->requirements;
    verdict *outcome = &result->verdict;
    if (texts->count == 0)
        return true;
    if (!(outcome->checks = context_zeroed(ctx, texts->count, sizeof *outcome->checks)))
        return false;
    outcome->count = texts->count;
    outcome->passed = true;
    for (size_t i = 0; i < texts->count; i++) {
        if (!judge(ctx, result, assured, texts->items[i], &outcome->checks[i]))
            return false;
        outcome->passed &= outcome->checks[i].passed;
    }
    return true;
}

void verdict_free(context *ctx, verdict *outcome)
{
    for (size_t i = 0; i < outcome->count; i++) {
        context_free(ctx, outcome->checks[i].field);
        name_list_free(ctx, &outcome->checks[i].failed);
    }
    context_free(ctx, outcome->checks);
    *outcome = (verdict){};
}
