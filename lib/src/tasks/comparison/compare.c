/* Several models on the same rows: the report of each, and which of them are paired. */
#include "base/rows.h"
#include "inference/delong.h"
#include "tasks/additions/average_intervals.h"
#include "tasks/additions/worst.h"
#include "tasks/binary.h"
#include "tasks/checks/check.h"
#include "tasks/comparison/comparison_pair.h"
#include "tasks/comparison/field_tests.h"
#include "tasks/groups.h"
#include "tasks/prepare.h"
#include "tasks/task.h"

static constexpr size_t MAX_MODELS = 1 << 15;

/* Of one call. */
typedef struct arguments {
    const cutline_data *data;
    const cutline_model *models;
    size_t count;
    cutline_options options;
} arguments;

static cutline_status refuse(cutline_status status, const char *field, const char *message,
                             cutline_error *error)
{
    if (error)
        *error = cl_fault(field, message);
    return status;
}

static bool is_scored(const cutline_model *model)
{
    return model->scores || model->scores_f32;
}

/* Beside a model with scores, one without is spared the options that only scores can follow. */
static void spare_unscored(cutline_options *options)
{
    options->threshold = options->assurance = NAN;
    options->min_recall = options->min_precision = options->max_fpr = options->max_alert_rate = NAN;
    options->thresholds = nullptr;
    options->transform = CUTLINE_TRANSFORM_NONE;
    options->objective = CUTLINE_OBJECTIVE_COST;
    options->direction = CUTLINE_HIGHER;
    options->review_cost = options->max_review_rate = NAN;
    options->top_k = options->worst = options->at_count = 0;
}

static cutline_options options_for(const arguments *all, size_t index, bool any_scored)
{
    cutline_options own = all->options;
    if (all->data->task == CUTLINE_BINARY && own.thresholds) {
        /* NaN would pass for "not set", and infinity is refused. */
        own.threshold = isnan(own.thresholds[index]) ? INFINITY : own.thresholds[index];
        own.thresholds = nullptr;
    }
    if (any_scored && !is_scored(&all->models[index]))
        spare_unscored(&own);
    return own;
}

static cutline_data rows_of(const arguments *all, size_t index)
{
    const cutline_model *model = &all->models[index];
    cutline_data rows = *all->data;
    rows.scores = model->scores;
    rows.scores_f32 = model->scores_f32;
    rows.predictions = model->predictions;
    rows.score_type = model->score_type;
    return rows;
}

/* One tally serves the report and DeLong's test. */
static bool report_ranking(cl_arena *arena, cl_model *own, cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    cl_tally tally;
    return cl_tally_rows(&scratch, &own->rows, &tally) &&
           cl_report_binary(arena->job, &own->settings, &own->rows, &tally, report) &&
           cl_add_average_intervals(arena->job, &own->settings, &own->rows, report) &&
           (isnan(report->auroc) ||
            (own->deviations = cl_deviations(arena, &own->rows, &tally, report->auroc)));
}

static bool report_model(cl_arena *arena, cl_model *own, cutline_report *report)
{
    cl_job *job = arena->job;
    own->report = report;
    bool ranked = own->rows.task == CUTLINE_BINARY && CL_WANTS(&own->settings.options, AREAS);
    return (ranked ? report_ranking(arena, own, report)
                   : cl_report(job, &own->settings, &own->rows, report)) &&
           cl_mark_right_rows(arena, own) &&
           cl_add_worst(job, &own->settings, &own->rows, report) &&
           cl_add_groups(job, &own->settings, &own->rows, report);
}

static cutline_pair *list_pairs(cl_job *job, size_t models, size_t baseline, size_t *count)
{
    bool every = baseline == CUTLINE_NO_BASELINE;
    *count = every ? models * (models - 1) / 2 : models - 1;
    cutline_pair *pairs = cl_take(&job->results, *count, sizeof *pairs), *next = pairs;
    for (size_t a = 0; pairs && a < models; a++) {
        for (size_t b = a + 1; every && b < models; b++)
            *next++ = (cutline_pair){.a = a, .b = b};
        if (!every && a != baseline)
            *next++ = (cutline_pair){.a = a, .b = baseline};
    }
    return pairs;
}

static bool compare(cl_arena *scratch, const arguments *all, cutline_comparison *result,
                    cutline_error *error)
{
    cl_job *job = scratch->job;
    size_t pair_count;
    cl_model *models = cl_take_zeroed(scratch, all->count, sizeof *models);
    cutline_report *reports = cl_take(&job->results, all->count, sizeof *reports);
    cutline_pair *pairs = list_pairs(job, all->count, all->options.baseline, &pair_count);
    if (!models || !reports || !pairs)
        return false;
    bool any_scored = false;
    for (size_t m = 0; m < all->count; m++)
        any_scored |= is_scored(&all->models[m]);
    for (size_t m = 0; m < all->count; m++) {
        const cutline_options own = options_for(all, m, any_scored);
        models[m].rows = rows_of(all, m);
        if (!cl_prepare(scratch, &models[m].rows, &own, &models[m].settings, error) ||
            !report_model(scratch, &models[m], &reports[m]))
            return false;
    }
    *result = (cutline_comparison){.model_count = all->count,
                                   .models = reports,
                                   .pair_count = pair_count,
                                   .pairs = pairs,
                                   .confidence = isnan(reports->confidence) ? CL_USUAL_CONFIDENCE
                                                                            : reports->confidence};
    return cl_test_pairs(job, models, pairs, pair_count, result->confidence) &&
           cl_test_fields(job, &all->options, models, result, pairs);
}

static bool tests_absent_point(const cutline_options *options)
{
    for (size_t i = 0; options->tests && i < options->test_count; i++)
        if (options->tests[i].holder == CUTLINE_IN_POINT &&
            options->tests[i].index >= options->at_count)
            return true;
    return false;
}

/* The models are `models`, or else those that have these `scores`. */
static cutline_status run_comparison(arguments all, const double *const *scores,
                                     const cutline_runtime *runtime,
                                     cutline_comparison **comparison, cutline_error *error)
{
    *comparison = nullptr;
    if ((!all.models && !scores) || all.count < 2 || all.count > MAX_MODELS)
        return refuse(CUTLINE_INVALID_DATA, "scores", "must be those of two or more models", error);
    if (scores && all.data->task != CUTLINE_BINARY)
        return refuse(CUTLINE_INVALID_DATA, "scores", "must be those of binary models", error);
    if (all.data->partly_labelled)
        return refuse(CUTLINE_INVALID_DATA, "labels", "must all be known in a comparison", error);
    if (all.options.reference || all.options.keep_scores)
        return refuse(CUTLINE_INVALID_OPTION, "reference", "does not apply to a comparison", error);
    if (all.options.baseline >= all.count && all.options.baseline != CUTLINE_NO_BASELINE)
        return refuse(CUTLINE_INVALID_OPTION, "baseline", "must be one of the models", error);
    if (tests_absent_point(&all.options))
        return refuse(CUTLINE_INVALID_OPTION, "tests", "must name points that `at` has", error);
    void *result = nullptr;
    cl_job *job = cl_job_start(runtime, sizeof **comparison, &result);
    cl_arena scratch = {.job = job};
    cutline_model *made = job && scores ? cl_take(&scratch, all.count, sizeof *made) : nullptr;
    for (size_t m = 0; made && m < all.count; m++)
        made[m] = (cutline_model){.scores = scores[m], .score_type = all.data->score_type};
    all.models = scores ? made : all.models;
    if (job && all.models)
        compare(&scratch, &all, result, error);
    cl_release(&scratch);
    cutline_status status = cl_finish(job, &result, error);
    *comparison = result;
    return status;
}

cutline_status cutline_compare_models(const cutline_data *data, const cutline_model *models,
                                      size_t model_count, const cutline_options *options,
                                      const cutline_runtime *runtime,
                                      cutline_comparison **comparison, cutline_error *error)
{
    const arguments all = {data, models, model_count,
                           options ? *options : cutline_default_options()};
    return run_comparison(all, nullptr, runtime, comparison, error);
}

cutline_status cutline_compare(const cutline_data *data, const double *const *scores,
                               size_t model_count, const cutline_options *options,
                               const cutline_runtime *runtime, cutline_comparison **comparison,
                               cutline_error *error)
{
    const arguments all = {data, nullptr, model_count,
                           options ? *options : cutline_default_options()};
    return run_comparison(all, scores, runtime, comparison, error);
}

void cutline_comparison_free(cutline_comparison *comparison)
{
    cl_job_free(comparison);
}
