/* Prepares a table for the library, holds the work within the limits, and calls it. */
#include "api/evaluation/evaluation.h"

#include "api/batches/split.h"
#include "api/classes/models.h"
#include "api/classes/resolve.h"
#include "api/classes/vocabulary.h"
#include "api/evaluation/comparison.h"
#include "api/evaluation/reference.h"
#include "api/evaluation/slices.h"
#include "api/evaluation/time_filter.h"
#include "api/options/costs.h"
#include "api/report/fields/worst_fields.h"
#include "api/report/requests/gate.h"
#include "api/report/requests/plotted.h"
#include "api/report/requests/selection.h"
#include "api/report/requests/tested.h"

/* What one call of the library gives: a report, or else a comparison. */
typedef struct answer {
    cutline_report *report;
    cutline_comparison *comparison;
} answer;

typedef struct evaluation_storage {
    resolved_classes resolved;
    group_list groups;
    cutline_group_summary *group_summaries;
    answer answer;
    model_list models;
    size_t *reference_groups;
} evaluation_storage;

/* The arguments of the library's call. */
typedef struct job {
    cutline_data data;
    const cutline_model *models;    /* in a comparison */
    cutline_options limit_settings; /* of a second call, for the confidence limits of a gate */
} job;

static bool lists_one_per_class(context *ctx, const resolved_classes *resolved, option which,
                                const number_list *list)
{
    return list->count == 0 || resolved->task == CUTLINE_BINARY ||
           list->count == resolved->classes.count ||
           problem_set(
               &ctx->problem, PROBLEM_INVALID_OPTION,
               "`%s` lists %zu values, but there are %zu classes: %s. Give one value, or one "
               "for each class in that order.",
               option_describe(which)->name, list->count, resolved->classes.count,
               list_labels(&resolved->classes).text);
}

static bool choose_settings(context *ctx, const options *chosen, const resolved_classes *resolved,
                            cutline_options *settings)
{
    *settings = chosen->metrics;
    settings->transform = resolved->transform;
    if (resolved->task != CUTLINE_BINARY)
        settings->parts |= CUTLINE_PART(AVERAGE_INTERVALS);
    settings->cost_ratios = chosen->cost_ratios.items;
    settings->thresholds = chosen->thresholds.items;
    settings->at = chosen->at.items;
    settings->at_count = chosen->at.count;
    const bool without_curves = chosen->format == FORMAT_TEXT || chosen->format == FORMAT_CSV ||
                                chosen->format == FORMAT_PROMETHEUS;
    if (without_curves && !options_has(chosen, OPTION_MAX_POINTS) && chosen->fields.count == 0)
        settings->max_points = 0;
    settings->class_curves = resolved->task == CUTLINE_BINARY || settings->max_points == 0 ||
                             resolved->classes.count <= MOST_CLASSES_WITH_CURVES ||
                             options_has(chosen, OPTION_MAX_POINTS);
    return lists_one_per_class(ctx, resolved, OPTION_COST_RATIO, &chosen->cost_ratios) &&
           lists_one_per_class(ctx, resolved, OPTION_THRESHOLD, &chosen->thresholds);
}

static cutline_shape shape_of(const cutline_data *data)
{
    cutline_shape shape = {data->task,
                           data->rows,
                           data->classes,
                           data->group_count,
                           .scored = data->scores || data->scores_f32,
                           .predicted = data->predictions,
                           .weighted = data->weights,
                           .clustered = data->clusters,
                           .partly_labelled = data->partly_labelled,
                           .cost_columns = (size_t)(data->miss_costs != nullptr) +
                                           (data->false_alarm_costs != nullptr) +
                                           (data->hit_costs != nullptr)};
    for (size_t row = 0; data->counts && row < data->rows; row++)
        shape.cases += data->counts[row];
    return shape;
}

bool allows_product(context *ctx, limit which, double amount)
{
    return context_allows(ctx, which, amount < 0x1p64 ? (uint64_t)amount : UINT64_MAX);
}

static bool within_limits(context *ctx, const job *work, const cutline_options *settings,
                          size_t models)
{
    cutline_shape shape = shape_of(&work->data);
    for (size_t m = 0; work->models && m < models; m++) {
        shape.scored |= work->models[m].scores || work->models[m].scores_f32;
        shape.predicted |= work->models[m].predictions != nullptr;
    }
    const cutline_estimate each = cutline_estimate_evaluation(&shape, settings);
    return context_allows(ctx, LIMIT_groups, shape.group_count) &&
           allows_product(ctx, LIMIT_report_values, (double)models * each.report_values) &&
           context_allows(ctx, LIMIT_resamples, settings->bootstrap) &&
           allows_product(ctx, LIMIT_resampled_scores, (double)models * each.resampled_scores);
}

cutline_data evaluation_data(const evaluation *result, const table *batch)
{
    const resolved_classes *resolved = &result->storage->resolved;
    bool binary = resolved->task == CUTLINE_BINARY;
    const cutline_model own = library_model(&batch->scores, &batch->predictions, result->options);
    return (cutline_data){.task = resolved->task,
                          .rows = batch->rows,
                          .classes = binary ? 2 : resolved->classes.count,
                          .labels = batch->labels.codes,
                          .partly_labelled = resolved->partly_labelled,
                          .predictions = own.predictions,
                          .scores = own.scores,
                          .scores_f32 = own.scores_f32,
                          .weights = batch->weights.numbers,
                          .counts = batch->counts.numbers,
                          .miss_costs = cost_column(batch, result->options, ROLE_MISS_COST),
                          .false_alarm_costs =
                              cost_column(batch, result->options, ROLE_FALSE_ALARM_COST),
                          .hit_costs = cost_column(batch, result->options, ROLE_HIT_COST),
                          .groups = batch->groups.categories,
                          .clusters = batch->clusters.categories,
                          .group_count = result->storage->groups.count,
                          .score_type = own.score_type};
}

cutline_estimate evaluation_estimate(const evaluation *result, const table *batch)
{
    const cutline_data data = evaluation_data(result, batch);
    const cutline_shape shape = shape_of(&data);
    return cutline_estimate_evaluation(&shape, &result->settings);
}

static bool prepare(context *ctx, table *batch, evaluation *result, job *work)
{
    const options *chosen = result->options;
    evaluation_storage *held = result->storage = context_zeroed(ctx, 1, sizeof *held);
    if (!held || (chosen->metrics.worst > 0 && !table_number_rows(ctx, batch)) ||
        !(batch->model_count > 0 ? resolve_models(ctx, batch, chosen, &held->resolved)
                                 : resolve_classes(ctx, batch, chosen, nullptr, &held->resolved)) ||
        !choose_settings(ctx, chosen, &held->resolved, &result->settings) ||
        !choose_model_settings(ctx, batch, chosen, held->resolved.task, &result->settings))
        return false;
    /* After the classes, which must not depend on which rows are kept. */
    group_list *groups = &held->groups;
    if (!keep_rows_in_range(ctx, batch, result->options) ||
        !keep_rows_where(ctx, batch, result->options) ||
        !number_groups(ctx, batch, result->options, groups))
        return false;

    const resolved_classes *resolved = &held->resolved;
    bool binary = resolved->task == CUTLINE_BINARY;
    result->class_labels = binary ? resolved->pair : resolved->classes.items;
    result->class_count = binary ? 2 : resolved->classes.count;
    result->group_labels = groups->names ? groups->names : groups->values;
    result->group_values = groups->values;
    result->group_columns = groups->width;
    result->group_case_variants = groups->case_variants;
    result->task = resolved->task;
    result->resolved = resolved;
    result->partly_labelled = resolved->partly_labelled;
    result->zero_assumed = resolved->zero_assumed;
    result->column_unused = resolved->column_unused;
    work->data = evaluation_data(result, batch);
    if (batch->model_count > 0 && !model_list_make(ctx, batch, chosen, &held->models))
        return false;
    work->models = held->models.columns;
    result->model_names = held->models.names;
    return reference_apply(ctx, result, groups->count, &held->reference_groups) &&
           apply_costs(ctx, batch, result->options, &work->data, &result->settings) &&
           tested_prepare(ctx, result) && selection_make(ctx, result) &&
           plotted_prepare(ctx, result) && gate_prepare(ctx, result, &work->limit_settings);
}

bool library_succeeded(context *ctx, cutline_status status, const cutline_error *error)
{
    if (status == CUTLINE_OK)
        return true;
    if (status == CUTLINE_OUT_OF_MEMORY)
        return problem_out_of_memory(&ctx->problem);
    if (status == CUTLINE_CANCELLED)
        return problem_set(&ctx->problem, PROBLEM_CANCELLED,
                           "The evaluation was stopped before it finished. Send it again.");
    bool in_data = status == CUTLINE_INVALID_DATA;
    problem_set(&ctx->problem, in_data ? PROBLEM_INVALID_VALUE : PROBLEM_INVALID_OPTION,
                in_data || !error->field ? "%s " : "`%s` ",
                error->field ? error->field : "The request");
    message_append_fixed(ctx->problem.detail, &ctx->problem.named, error->message);
    problem_add(&ctx->problem, ".");
    problem_locate(&ctx->problem, in_data ? error->field : nullptr,
                   error->row == CUTLINE_NO_ROW ? -1 : (int64_t)error->row, -1);
    return problem_state_place(&ctx->problem);
}

/* Calls the library with the evaluation's settings, and gives it the reports. */
static bool compute(context *ctx, const job *work, evaluation *result, answer *given)
{
    const cutline_options *settings = &result->settings;
    if (!within_limits(ctx, work, settings, result->report_count))
        return false;
    cutline_error error;
    cutline_status status =
        work->models
            ? cutline_compare_models(&work->data, work->models, result->report_count, settings,
                                     &ctx->runtime, &given->comparison, &error)
            : cutline_evaluate(&work->data, settings, &ctx->runtime, &given->report, &error);
    result->comparison = given->comparison;
    result->reports = given->comparison ? given->comparison->models : given->report;
    /* The library has seen condensed rows as one each. */
    for (size_t i = 0; result->reports && i < result->report_count; i++)
        ((cutline_report *)result->reports)[i].rows = table_rows_sent(result->batch);
    return library_succeeded(ctx, status, &error);
}

static void answer_free(const answer *given)
{
    cutline_report_free(given->report);
    cutline_comparison_free(given->comparison);
}

static bool summarise_groups(context *ctx, evaluation *result)
{
    if (result->reports->group_count == 0)
        return true;
    cutline_group_summary *summaries =
        context_allocate(ctx, result->report_count, sizeof *summaries);
    for (size_t i = 0; summaries && i < result->report_count; i++)
        summaries[i] = cutline_summarise_groups(&result->reports[i]);
    return (result->group_summaries = result->storage->group_summaries = summaries);
}

static bool compute_and_judge(context *ctx, const job *work, evaluation *result)
{
    if (!compute(ctx, work, result, &result->storage->answer) || !summarise_groups(ctx, result) ||
        !worst_rows_name(ctx, result))
        return false;
    if (!work->limit_settings.parts)
        return gate_judge(ctx, result, nullptr);
    evaluation assured = *result;
    assured.settings = work->limit_settings;
    answer second = {};
    bool done = compute(ctx, work, &assured, &second) && gate_judge(ctx, result, &assured);
    answer_free(&second);
    return done;
}

bool evaluation_prepare(context *ctx, table *batch, const options *chosen, evaluation *result)
{
    *result = (evaluation){.batch = batch, .options = chosen, .report_count = 1};
    job work = {};
    return prepare(ctx, batch, result, &work) &&
           context_allows(ctx, LIMIT_groups, work.data.group_count) &&
           context_allows(ctx, LIMIT_resamples, result->settings.bootstrap);
}

bool evaluation_run(context *ctx, table *batch, const options *chosen, evaluation *result)
{
    *result = (evaluation){.batch = batch,
                           .options = chosen,
                           .report_count = batch->model_count > 0 ? batch->model_count : 1};
    job work = {};
    if (!prepare(ctx, batch, result, &work) || !compute_and_judge(ctx, &work, result)) {
        evaluation_free(ctx, result);
        return false;
    }
    table_free_values(ctx, batch); /* a slow client may hold the report for long */
    return true;
}

bool evaluation_compare(context *ctx, table *batch, const options *chosen, evaluation *result)
{
    *result = (evaluation){};
    return table_split_models(ctx, batch) && evaluation_run(ctx, batch, chosen, result);
}

void evaluation_free(context *ctx, evaluation *result)
{
    evaluation_storage *held = result->storage;
    if (held) {
        answer_free(&held->answer);
        label_set_free(ctx, &held->resolved.classes);
        group_list_free(ctx, &held->groups);
        model_list_free(ctx, &held->models);
        context_free(ctx, held->reference_groups);
        context_free(ctx, held->group_summaries);
        context_free(ctx, held);
    }
    context_free(ctx, result->worst);
    verdict_free(ctx, &result->verdict);
    tested_free(ctx, &result->tested);
    tested_free(ctx, &result->assured_changes);
    selection_free(ctx, result->fields);
    *result = (evaluation){};
}
