#include "tasks/many_classes/cost_matrix.h"

#include "base/exponential.h"
#include "base/processor.h"
#include "base/rows.h"

#include <float.h>

typedef struct deciding {
    cl_job *job;
    const cutline_data *data;
    bool log_odds;
    const double *costs; /* by decision, and then by true class */
    cutline_label *decisions;
} deciding;

/* A lane holds a row. Of decisions that are equal but for rounding the first wins, as in the
 * arg-max. */
static inline cl_lanes cheapest_decisions(const double *costs, size_t classes,
                                          const double *chances)
{
    const double margin = 1 - (double)(classes + 2) * DBL_EPSILON;
    cl_lanes least = cl_same_lanes(INFINITY), best = {};
    for (size_t decision = 0; decision < classes; decision++, costs += classes) {
        cl_lanes expected = {};
        for (size_t k = 0; k < classes; k++)
            expected += costs[k] * cl_lanes_at(chances + k * CL_LANES);
        const cl_lane_mask wins = expected < least * margin;
        least = cl_choose_lanes(wins, expected, least);
        best = cl_choose_lanes(wins, cl_same_lanes((double)decision), best);
    }
    return best;
}

static void decide_part(void *argument, size_t part)
{
    const deciding work = *(const deciding *)argument;
    const cutline_data data = *work.data;
    const cl_range rows = cl_part(data.rows, cl_row_parts(&data), part);
    CL_SCOPED cl_arena scratch = {.job = work.job};
    double *chances = cl_take(&scratch, data.classes, sizeof(cl_lanes));
    for (size_t row = rows.from; chances && row < rows.to; row += CL_LANES) {
        for (size_t k = 0; k < data.classes; k++) {
            cl_lanes scores = {};
            for (size_t lane = 0; lane < CL_LANES; lane++)
                scores[lane] = cl_score(&data, cl_min(row + lane, rows.to - 1) * data.classes + k);
            cl_store_lanes(chances + k * CL_LANES, work.log_odds ? cl_chances_of(scores).yes
                                                                 : cl_clamp_lanes(scores, 0, 1));
        }
        const cl_lanes best = cheapest_decisions(work.costs, data.classes, chances);
        for (size_t lane = 0; lane < cl_min(CL_LANES, rows.to - row); lane++)
            work.decisions[row + lane] = (cutline_label)best[lane];
    }
}
CL_VECTOR_CLONES(decide_part)

static double cost_of(const double *confusion, const double *costs, size_t classes)
{
    double cost = 0;
    for (size_t cell = 0; cell < classes * classes; cell++)
        cost += confusion[cell] * costs[cell];
    return cost;
}

static cutline_point outcome_of(const double *confusion, const double *costs, size_t classes)
{
    double right = 0, wrong = 0;
    for (size_t cell = 0; cell < classes * classes; cell++)
        *(cell % (classes + 1) == 0 ? &right : &wrong) += confusion[cell];
    cutline_point point = cl_undefined_point();
    point.cost = cost_of(confusion, costs, classes);
    point.accuracy = cl_ratio(right, right + wrong);
    point.error_rate = cl_ratio(wrong, right + wrong);
    return point;
}

static bool add_by_expected_cost(cl_job *job, const cl_settings *settings, const cutline_data *data,
                                 cutline_report *report)
{
    const size_t classes = data->classes, cells = classes * classes;
    const double *matrix = settings->options.cost_matrix;
    CL_SCOPED cl_arena scratch = {.job = job};
    double *costs = cl_take(&scratch, cells, sizeof *costs);
    deciding work = {job, data, settings->format.log_odds, costs,
                     cl_take(&scratch, data->rows, sizeof(cutline_label))};
    double *confusion = cl_take_zeroed(&job->results, cells, sizeof *confusion);
    cutline_point *outcome = cl_take(&job->results, 1, sizeof *outcome);
    if (!costs || !work.decisions || !confusion || !outcome)
        return false;
    for (size_t cell = 0; cell < cells; cell++)
        costs[cell] = matrix[cell % classes * classes + cell / classes];
    if (!cl_run(job, cl_row_parts(data), cl_score_count(data), CL_FASTEST(job, decide_part), &work))
        return false;
    for (size_t row = 0; row < data->rows; row++)
        confusion[data->labels[row] * classes + work.decisions[row]] += cl_mass(data, row);
    *outcome = outcome_of(confusion, matrix, classes);
    report->by_expected_cost = outcome;
    report->expected_cost_confusion = confusion;
    report->expected_cost_confusion_normalized = cl_normalized_confusion(job, confusion, classes);
    return report->expected_cost_confusion_normalized != nullptr;
}

bool cl_add_matrix_costs(cl_job *job, const cl_settings *settings, const cutline_data *data,
                         cutline_report *report)
{
    const cutline_options *options = &settings->options;
    if (!options->cost_matrix)
        return true;
    if (report->confusion)
        report->metrics.cost = cost_of(report->confusion, options->cost_matrix, data->classes);
    return !CL_WANTS(options, BY_EXPECTED_COST) || !settings->probabilities ||
           add_by_expected_cost(job, settings, data, report);
}
