#include "tally/targets.h"

#include "tally/deploy.h"
#include "tally/recommend.h"

#include <float.h>

/* As with a recommendation's constraints, an undefined rate meets no target, and a floor of 1
 * allows no error, even one too light to move the rate. */
static bool meets(const cl_tally *tally, cl_cells c, cutline_target target)
{
    const double leeway = 1 + 8 * DBL_EPSILON + tally->rounding, bound = target.value;
    switch (target.kind) {
    case CUTLINE_AT_RECALL:
        return cl_recall(c) * leeway >= bound && !(bound == 1 && c.fn > 0);
    case CUTLINE_AT_PRECISION:
        return cl_precision(c) * leeway >= bound && !(bound == 1 && c.fp > 0);
    case CUTLINE_AT_FPR:
        return cl_fpr(c) <= bound * leeway;
    case CUTLINE_AT_ALERT_RATE:
        return cl_alert_rate(c) <= bound * leeway;
    case CUTLINE_AT_ALERTS:
        return c.tp + c.fp <= bound * leeway;
    case CUTLINE_AT_THRESHOLD:
        break;
    }
    return false;
}

/* How many cuts from the top have this outcome, for a target whose outcome changes only once. */
static size_t leading_cuts(const cl_tally *tally, cutline_target target, bool outcome)
{
    size_t low = 0, high = tally->last + 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (meets(tally, cl_cells_at(tally, middle), target) == outcome)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Precision rises and falls, but no cut of a block beats the last one's hits with the first one's
 * false alarms. */
static size_t last_precise_cut(const cl_tally *tally, cutline_target target)
{
    constexpr size_t BLOCK = 64;
    for (size_t end = tally->last; end > 0; end -= cl_min(end, BLOCK)) {
        const size_t before = end - cl_min(end, BLOCK);
        cl_cells best = cl_cells_at(tally, end);
        best.fp = cl_cells_at(tally, before + 1).fp;
        for (size_t cut = meets(tally, best, target) ? end : before; cut > before; cut--)
            if (meets(tally, cl_cells_at(tally, cut), target))
                return cut;
    }
    return CL_NO_CUT;
}

size_t cl_cut_for(const cl_tally *tally, cutline_target target)
{
    if (target.kind == CUTLINE_AT_THRESHOLD)
        return tally->last ? cl_cut_at(tally, cl_cutoff_of(tally->format, target.value))
                           : CL_NO_CUT;
    if (cl_positives(tally) == 0)
        return CL_NO_CUT;
    if (target.kind == CUTLINE_AT_RECALL)
        return leading_cuts(tally, target, false);

    static_assert((size_t)0 - 1 == CL_NO_CUT);
    size_t cut = target.kind == CUTLINE_AT_PRECISION ? last_precise_cut(tally, target)
                                                     : leading_cuts(tally, target, true) - 1;
    while (cut != CL_NO_CUT && cut > 0 && cl_step_to(tally, cut).positive == 0)
        cut--;
    return cut;
}

static cutline_target_point point_for(const cl_ledger *ledger, cutline_target target,
                                      const cutline_options *options)
{
    const cl_tally *tally = ledger->tally;
    const size_t cut = cl_cut_for(tally, target);
    if (cut == CL_NO_CUT)
        return (cutline_target_point){.target = target,
                                      .point = cl_undefined_point(),
                                      .deploy_threshold = NAN,
                                      .logit_threshold = NAN,
                                      .stability = {NAN, NAN}};
    const bool given = target.kind == CUTLINE_AT_THRESHOLD;
    cutline_target_point found = {
        .found = true,
        .target = target,
        .point = cl_point(cl_cells_at(tally, cut),
                          given ? target.value : cl_threshold_at(tally, cut), options),
        .deploy_threshold = given ? target.value : cl_deploy_threshold(tally, cut),
        .logit_threshold = cl_logit_threshold_at(tally, cut),
        .stability = {NAN, NAN},
    };
    cl_set_cost(&found.point, ledger, cut);
    return found;
}

const cutline_target_point *cl_target_points(cl_job *job, const cl_ledger *ledger,
                                             const cutline_options *options)
{
    cutline_target_point *points = cl_take(&job->results, options->at_count, sizeof *points);
    for (size_t i = 0; points && i < options->at_count; i++) {
        if (!cl_job_alive(job))
            return nullptr;
        points[i] = point_for(ledger, options->at[i], options);
    }
    return points;
}
