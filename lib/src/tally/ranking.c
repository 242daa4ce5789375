#include "tally/ranking.h"

#include "tally/locate.h"

#include <string.h>

bool cl_rank(cl_arena *arena, const cutline_data *data, cl_ranking *ranking)
{
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    const cutline_data scores = {
        .rows = data->rows,
        .labels = cl_take_zeroed(&scratch, data->rows, sizeof(cutline_label)),
        .scores = data->scores,
        .scores_f32 = data->scores_f32,
    };
    cl_tally tally;
    cl_locator locator;
    if (!scores.labels || !cl_tally_rows(&scratch, &scores, &tally) ||
        !cl_locator_for(&scratch, &tally, &locator))
        return false;
    double *thresholds = cl_take(arena, tally.last + 1, sizeof *thresholds);
    uint32_t *cuts = cl_take(arena, data->rows, sizeof *cuts);
    if (!thresholds || !cuts)
        return false;
    memcpy(thresholds, tally.threshold, (tally.last + 1) * sizeof *thresholds);
    for (size_t first = 0; first < data->rows; first += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, data->rows - first);
        cl_place places[CL_BATCH];
        cl_locate(&locator, &scores, first, count, places);
        for (size_t i = 0; i < count; i++)
            cuts[first + i] = places[i].at_least;
    }
    *ranking = (cl_ranking){tally.last, thresholds, cuts};
    return true;
}

/* Closes up over the cuts that add no mass. Counts are exact, so they are summed on the way. */
static inline size_t keep_cuts(cl_ranking ranking, bool summed, double *restrict threshold,
                               double *restrict positive, double *restrict negative)
{
    cl_masses sum = {};
    size_t kept = 0;
    for (size_t cut = 1; cut <= ranking.last; cut++) {
        const cl_masses step = {positive[cut], negative[cut]};
        sum = summed ? cl_masses_added(sum, step) : step;
        threshold[kept + 1] = ranking.threshold[cut];
        positive[kept + 1] = sum.positive;
        negative[kept + 1] = sum.negative;
        kept += step.positive + step.negative > 0;
    }
    return kept;
}

bool cl_tally_ranked(cl_arena *arena, const cl_ranking *ranking, const cutline_data *data,
                     cl_tally *tally)
{
    if (!ranking)
        return cl_tally_rows(arena, data, tally);
    const cutline_data rows = *data;
    if (!cl_tally_room(arena, ranking->last, rows.weights, tally))
        return false;
    double *const steps[2] = {rows.weights ? tally->negative_step : tally->fp,
                              rows.weights ? tally->positive_step : tally->tp};
    memset(steps[0], 0, (ranking->last + 1) * sizeof(double));
    memset(steps[1], 0, (ranking->last + 1) * sizeof(double));
    const uint32_t *cuts = ranking->cut;
    for (size_t row = 0; row < rows.rows; row++)
        steps[rows.labels[row]][cuts[row]] += cl_mass(&rows, row);
    tally->last = rows.weights ? keep_cuts(*ranking, false, tally->threshold, steps[1], steps[0])
                               : keep_cuts(*ranking, true, tally->threshold, steps[1], steps[0]);
    cl_set_first_threshold(tally);
    return !rows.weights || cl_accumulate_steps(arena->job, tally);
}
