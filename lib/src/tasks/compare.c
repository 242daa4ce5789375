/* Several models on the same rows, and a test of each pair. */
#include "base/distribution.h"
#include "base/rows.h"
#include "inference/delong.h"
#include "tasks/binary.h"
#include "tasks/check.h"
#include "tasks/groups.h"
#include "tasks/prepare.h"

constexpr size_t MAX_MODELS = 1 << 15;

typedef struct model {
    cutline_data rows;
    cl_settings settings;
    const double *deviations;
} model;

typedef struct comparing {
    const model *models;
    const cutline_report *reports;
    cutline_pair *pairs;
    double z;
} comparing;

static bool report_model(cl_arena *arena, model *own, cutline_report *report)
{
    cl_job *job = arena->job;
    cl_arena scratch = {.job = job};
    cl_tally tally;
    if (cl_tally_rows(&scratch, &own->rows, &tally) &&
        cl_report_binary(job, &own->settings, &own->rows, &tally, report) && !isnan(report->auroc))
        own->deviations = cl_deviations(arena, &own->rows, &tally, report->auroc);
    cl_release(&scratch);
    return cl_job_alive(job) && cl_add_groups(job, &own->settings, &own->rows, report);
}

/* Of the cases that just one model gets right, does each get about half? */
static double mcnemar_p_value(const model *a, const model *b)
{
    if (a->rows.weights || a->settings.decision != CL_AT_THRESHOLD ||
        b->settings.decision != CL_AT_THRESHOLD)
        return NAN;
    const double a_cutoff = cl_cutoff_of(a->settings.format, a->settings.options.threshold);
    const double b_cutoff = cl_cutoff_of(b->settings.format, b->settings.options.threshold);
    double only_a = 0, only_b = 0;
    for (size_t row = 0; row < a->rows.rows; row++) {
        int a_right = (a->rows.scores[row] >= a_cutoff) == a->rows.labels[row];
        int b_right = (b->rows.scores[row] >= b_cutoff) == a->rows.labels[row];
        only_a += cl_cases(&a->rows, row) * (a_right > b_right);
        only_b += cl_cases(&a->rows, row) * (b_right > a_right);
    }
    return fmin(1, 2 * cl_binomial_tail(fmax(only_a, only_b), only_a + only_b, 0.5));
}

static void test_pair(void *argument, size_t index)
{
    const comparing *work = argument;
    cutline_pair *pair = &work->pairs[index];
    const model *a = &work->models[pair->a], *b = &work->models[pair->b];
    const cutline_report *of_a = &work->reports[pair->a], *of_b = &work->reports[pair->b];
    double difference = of_a->auroc - of_b->auroc;
    double variance =
        isnan(difference) ? NAN : cl_variance_of_deviations(&a->rows, a->deviations, b->deviations);
    pair->auroc_difference = difference;
    pair->interval = cl_normal_interval(difference, variance, work->z, -1);
    /* Models that rank alike show no difference, and no variance to divide it by. */
    pair->z = difference == 0 ? 0 : cl_ratio(difference, sqrt(variance));
    pair->p_value = cl_two_sided_p(pair->z);
    pair->mcnemar_p_value = CL_WANTS(&a->settings.options, METRICS) ? mcnemar_p_value(a, b) : NAN;
    pair->cost_difference = of_a->recommended.point.cost - of_b->recommended.point.cost;
    pair->warnings = (!isnan(difference) && !(variance > 0) ? CL_WARNING(ZERO_WIDTH_INTERVAL) : 0) |
                     (isnan(pair->mcnemar_p_value) ? CL_WARNING(NO_MCNEMAR) : 0);
    pair->warnings &= a->settings.wanted_warnings;
}

static bool compare(cl_arena *scratch, const cutline_data *data, const double *const *scores,
                    size_t count, const cutline_options *options, cutline_comparison *result,
                    cutline_error *error)
{
    cl_job *job = scratch->job;
    size_t pair_count = count * (count - 1) / 2;
    model *models = cl_take_zeroed(scratch, count, sizeof *models);
    cutline_report *reports = cl_take(&job->results, count, sizeof *reports);
    cutline_pair *pairs = cl_take(&job->results, pair_count, sizeof *pairs);
    if (!models || !reports || !pairs)
        return false;
    for (size_t a = 0, pair = 0; a < count; a++) {
        models[a].rows = *data;
        models[a].rows.scores = scores[a];
        models[a].rows.scores_f32 = nullptr;
        models[a].rows.predictions = nullptr;
        if (!cl_prepare(scratch, &models[a].rows, options, &models[a].settings, error) ||
            !report_model(scratch, &models[a], &reports[a]))
            return false;
        for (size_t b = a + 1; b < count; b++)
            pairs[pair++] = (cutline_pair){.a = a, .b = b};
    }
    double confidence = isnan(reports->confidence) ? CL_USUAL_CONFIDENCE : reports->confidence;
    *result = (cutline_comparison){count, reports, pair_count, pairs, confidence};
    comparing work = {models, reports, pairs, cl_two_sided_z(confidence)};
    return cl_run(job, pair_count, data->rows, test_pair, &work);
}

cutline_status cutline_compare(const cutline_data *data, const double *const *scores,
                               size_t model_count, const cutline_options *options,
                               const cutline_runtime *runtime, cutline_comparison **comparison,
                               cutline_error *error)
{
    *comparison = nullptr;
    if (data->task != CUTLINE_BINARY || !scores || model_count < 2 || model_count > MAX_MODELS) {
        if (error)
            *error = cl_fault("scores", "must be those of two or more binary models");
        return CUTLINE_INVALID_DATA;
    }
    void *result = nullptr;
    cl_job *job = cl_job_start(runtime, sizeof **comparison, &result);
    cl_arena scratch = {.job = job};
    if (job)
        compare(&scratch, data, scores, model_count, options, result, error);
    cl_release(&scratch);
    cutline_status status = cl_finish(job, &result, error);
    *comparison = result;
    return status;
}

void cutline_comparison_free(cutline_comparison *comparison)
{
    cl_job_free(comparison);
}
