#include "tasks/many_classes/micro_average.h"

#include "base/rows.h"
#include "base/unlabelled.h"
#include "tally/curves/curve.h"
#include "tally/gaps.h"
#include "tally/measures/areas.h"
#include "tasks/many_classes/averages.h"

static constexpr size_t SCORES_PER_RARE_POSITIVE = 16;

/* From here on, a curve has lost so many points that it can also do without those on its lines. */
static constexpr size_t SCORES_PER_POINT = 16;

static bool is_known(const cutline_data *data, size_t cell)
{
    return data->task != CUTLINE_MULTILABEL || data->labels[cell] != CUTLINE_NO_LABEL;
}

static const cutline_label *label_of_each_score(cl_arena *arena, const cutline_data *data,
                                                bool with_unknown)
{
    if (data->task == CUTLINE_MULTILABEL && !with_unknown)
        return data->labels;
    cutline_label *labels = cl_take_zeroed(arena, cl_score_count(data), sizeof *labels);
    for (size_t cell = 0; labels && with_unknown && cell < cl_score_count(data); cell++)
        labels[cell] = data->labels[cell] == 1;
    for (size_t row = 0; labels && !with_unknown && row < data->rows; row++)
        labels[row * data->classes + data->labels[row]] = 1;
    return labels;
}

static const double *mass_of_each_score(cl_arena *arena, const cutline_data *data, const bool *used)
{
    double *masses = cl_take(arena, cl_score_count(data), sizeof *masses);
    for (size_t row = 0, cell = 0; masses && row < data->rows; row++)
        for (size_t k = 0; k < data->classes; k++, cell++)
            masses[cell] = (!used || used[k]) && is_known(data, cell) ? cl_mass(data, row) : 0;
    return masses;
}

static bool tally_every_score(cl_arena *arena, const cl_settings *settings,
                              const cutline_data *data, const bool *used, cl_tally *tally)
{
    const bool with_unknown = data->task == CUTLINE_MULTILABEL && cl_lacks_labels(data);
    const double *masses = used || with_unknown || cl_has_masses(data)
                               ? mass_of_each_score(arena, data, used)
                               : nullptr;
    const cutline_data flattened = {.rows = cl_score_count(data),
                                    .labels = label_of_each_score(arena, data, with_unknown),
                                    .scores = data->scores,
                                    .scores_f32 = data->scores_f32,
                                    .weights = data->weights ? masses : nullptr,
                                    .counts = data->weights ? nullptr : masses};
    if (!cl_job_alive(arena->job))
        return false;
    if (settings->micro_ranking || settings->options.max_points > flattened.rows / SCORES_PER_POINT)
        return cl_tally_ranked(arena, settings->micro_ranking, &flattened, tally);
    return cl_tally_abridged(arena, &flattened, false, tally);
}

/* The number of positives, or SIZE_MAX where every score is to be sorted. */
static size_t count_rare_positives(const cutline_options *options, const cutline_data *data)
{
    const size_t most = cl_score_count(data) / SCORES_PER_RARE_POSITIVE;
    const size_t positives = cl_count_positives(data, most);
    return positives <= most && options->max_points != CUTLINE_ALL_POINTS ? positives : SIZE_MAX;
}

bool cl_micro_average_sorts(const cutline_options *options, const cutline_data *data)
{
    return count_rare_positives(options, data) == SIZE_MAX;
}

static bool micro_average(cl_arena *scratch, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report)
{
    const cutline_options *options = &settings->options;
    bool *used = cl_take(scratch, data->classes, sizeof *used);
    if (!used)
        return false;
    bool all_used = true;
    for (size_t k = 0; k < data->classes; k++)
        all_used &= used[k] = cl_is_used(&report->classes[k]);
    if (all_used)
        used = nullptr;

    const size_t positives = count_rare_positives(options, data);
    cl_tally tally;
    cl_areas areas;
    if (!(positives != SIZE_MAX ? cl_tally_gaps(scratch, data, used, positives, &tally)
                                : tally_every_score(scratch, settings, data, used, &tally)) ||
        !cl_measure_areas(scratch->job, &tally, 0, (cl_cells){}, &areas))
        return false;
    report->micro.auroc = areas.roc;
    report->micro.auprc = areas.pr;
    tally.threshold = nullptr; /* an averaged curve has none */
    return cl_tally_curves(scratch->job, &tally, options->max_points, 0,
                           CL_WANTS(options, ROC_CURVE) ? &report->micro.roc : nullptr,
                           CL_WANTS(options, PR_CURVE) ? &report->micro.pr : nullptr);
}

bool cl_micro_average_areas(cl_job *job, const cl_settings *settings, const cutline_data *data,
                            cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    return micro_average(&scratch, settings, data, report);
}
