#include "tasks/comparison/comparison_pair.h"

#include "base/distribution.h"
#include "base/rows.h"
#include "inference/delong.h"
#include "inference/mcnemar.h"
#include "inference/obuchowski.h"

typedef struct marking {
    const cutline_data *data;
    const double *cutoffs; /* one for each label of a row; nullptr unless thresholds decide */
    bool *right;
} marking;

static bool row_is_right(const cutline_data *data, const double *cutoffs, size_t row)
{
    const size_t width = cl_label_width(data), first = row * width;
    if (!cutoffs && !data->predictions)
        return cl_arg_max(data, row) == data->labels[row];
    bool right = true;
    for (size_t cell = first; cell < first + width; cell++)
        right &= data->labels[cell] == CUTLINE_NO_LABEL ||
                 data->labels[cell] == (cutoffs ? cl_score(data, cell) >= cutoffs[cell - first]
                                                : data->predictions[cell]);
    return right;
}

static void mark_part(void *argument, size_t part)
{
    const marking work = *(const marking *)argument;
    const cutline_data data = *work.data;
    const cl_range rows = cl_part(data.rows, cl_row_parts(&data), part);
    for (size_t row = rows.from; row < rows.to; row++)
        work.right[row] = row_is_right(&data, work.cutoffs, row);
}

bool cl_mark_right_rows(cl_arena *arena, cl_model *model)
{
    const cutline_data *data = &model->rows;
    const cl_settings *settings = &model->settings;
    if (!CL_WANTS(&settings->options, METRICS) || data->weights ||
        settings->decision == CL_AT_FITTED_THRESHOLD)
        return true;
    double *cutoffs = settings->decision == CL_AT_THRESHOLD
                          ? cl_take(arena, cl_label_width(data), sizeof *cutoffs)
                          : nullptr;
    const double *thresholds = settings->options.thresholds;
    for (size_t k = 0; cutoffs && k < cl_label_width(data); k++)
        cutoffs[k] = cl_cutoff_of(settings->format,
                                  thresholds ? thresholds[k] : settings->options.threshold);
    marking work = {data, cutoffs, cl_take(arena, data->rows, sizeof(bool))};
    model->right = work.right;
    return cl_run(arena->job, cl_row_parts(data), cl_score_count(data), mark_part, &work);
}

static void test_ranking(cl_job *job, const cl_model *a, const cl_model *b, double z,
                         cutline_pair *pair)
{
    const bool applies = a->deviations && b->deviations;
    const double difference = applies ? pair->auroc_difference : NAN;
    double variance = NAN, freedom = INFINITY;
    cl_cluster_spread spread;
    if (applies && !a->rows.clusters) {
        variance = cl_variance_of_deviations(&a->rows, a->deviations, b->deviations);
    } else if (applies &&
               cl_spread_of_deviations(job, &a->rows, a->deviations, b->deviations, z, &spread)) {
        variance = spread.variance;
        freedom = fmax(1, spread.clusters - 1);
    }
    pair->interval = cl_normal_interval(difference, variance, cl_two_sided_t(z, freedom), -1);
    /* Models that rank alike show no difference, and no variance to divide it by. */
    pair->z = difference == 0 ? 0 : cl_ratio(difference, sqrt(variance));
    pair->p_value = cl_two_sided_t_p(pair->z, freedom);
    if (applies && !(variance > 0))
        pair->warnings |= CL_WARNING(ZERO_WIDTH_INTERVAL);
}

typedef struct testing {
    cl_job *job;
    const cl_model *models;
    cutline_pair *pairs;
    double z;
} testing;

static void test_pair(void *argument, size_t index)
{
    const testing *work = argument;
    cutline_pair *pair = &work->pairs[index];
    const cl_model *a = &work->models[pair->a], *b = &work->models[pair->b];
    pair->auroc_difference = a->report->auroc - b->report->auroc;
    pair->accuracy_difference = a->report->metrics.accuracy - b->report->metrics.accuracy;
    pair->cost_difference = a->report->recommended.point.cost - b->report->recommended.point.cost;
    test_ranking(work->job, a, b, work->z, pair);
    pair->mcnemar_p_value =
        a->right && b->right ? cl_mcnemar_p_value(cl_count_discordance(
                                   work->job, &a->rows, a->right, b->right, CL_ANY_LABEL, work->z))
                             : NAN;
    if (isnan(pair->mcnemar_p_value))
        pair->warnings |= CL_WARNING(NO_MCNEMAR);
    pair->warnings &= a->settings.wanted_warnings;
}

bool cl_test_pairs(cl_job *job, const cl_model *models, cutline_pair *pairs, size_t count,
                   double confidence)
{
    testing work = {job, models, pairs, cl_two_sided_z(confidence)};
    return cl_run(job, count, models->rows.rows, test_pair, &work);
}
