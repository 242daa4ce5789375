#include "tally/decisions/targets.h"

#include "tally/decisions/recommend.h"
#include "tally/deploy.h"

#include <float.h>

typedef struct searching {
    const cl_tally *tally;
    cutline_target target;
    cl_shift shift;
} searching;

static cl_cells cells_at(const searching *search, size_t cut)
{
    return cl_shifted(cl_cells_at(search->tally, cut), search->shift);
}

/* As with a recommendation's constraints, an undefined rate meets no target, and a floor of 1
 * allows no error, even one too light to move the rate. */
static bool meets(const searching *search, cl_cells c)
{
    const double leeway = 1 + 8 * DBL_EPSILON + search->tally->rounding;
    const double bound = search->target.value;
    switch (search->target.kind) {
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
static size_t leading_cuts(const searching *search, bool outcome)
{
    size_t low = 0, high = search->tally->last + 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (meets(search, cells_at(search, middle)) == outcome)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The last cut from `first` to `last` that meets a floor on precision. Precision rises and falls,
 * but no cut of a range beats the last one's hits with the first one's false alarms. */
static size_t last_precise_cut(const searching *search, size_t first, size_t last)
{
    cl_cells best = cells_at(search, last);
    best.fp = cells_at(search, first).fp;
    if (!meets(search, best))
        return CL_NO_CUT;
    if (first == last)
        return last;
    const size_t middle = first + (last - first) / 2;
    const size_t later = last_precise_cut(search, middle + 1, last);
    return later != CL_NO_CUT ? later : last_precise_cut(search, first, middle);
}

/* The highest cut that catches as much as `cut`. Only the steps show a positive that is too light
 * to move the sums on either side of it. */
static size_t without_needless_alarms(const cl_tally *tally, size_t cut)
{
    if (tally->positive_step) {
        while (cut > 0 && tally->positive_step[cut] == 0)
            cut--;
        return cut;
    }
    const cl_cells caught = cl_unscaled_cells(tally, cut);
    for (size_t low = 0; low < cut;) {
        const size_t middle = low + (cut - low) / 2;
        const cl_cells c = cl_unscaled_cells(tally, middle);
        if (c.tp == caught.tp && c.fn == caught.fn)
            cut = middle;
        else
            low = middle + 1;
    }
    return cut;
}

size_t cl_cut_for(const cl_tally *tally, cutline_target target, cl_shift shift)
{
    if (target.kind == CUTLINE_AT_THRESHOLD)
        return tally->last ? cl_cut_at(tally, cl_cutoff_of(tally->format, target.value))
                           : CL_NO_CUT;
    if (cl_positives(tally) == 0)
        return CL_NO_CUT;
    const searching search = {tally, target, shift};
    if (target.kind == CUTLINE_AT_RECALL) {
        const size_t cut = leading_cuts(&search, false);
        return cut <= tally->last ? cut : CL_NO_CUT;
    }
    static_assert((size_t)0 - 1 == CL_NO_CUT);
    const size_t cut = target.kind == CUTLINE_AT_PRECISION
                           ? last_precise_cut(&search, 1, tally->last)
                           : leading_cuts(&search, true) - 1;
    return cut == CL_NO_CUT ? cut : without_needless_alarms(tally, cut);
}

static cutline_target_point point_for(const cl_ledger *ledger, cutline_target target,
                                      const cutline_options *options)
{
    const cl_tally *tally = ledger->tally;
    const size_t cut = cl_cut_for(tally, target, (cl_shift){});
    if (cut == CL_NO_CUT)
        return (cutline_target_point){.target = target,
                                      .point = cl_undefined_point(),
                                      .deploy_threshold = NAN,
                                      .logit_threshold = NAN};
    const bool given = target.kind == CUTLINE_AT_THRESHOLD;
    cutline_target_point found = {
        .found = true,
        .target = target,
        .point = cl_point(cl_cells_at(tally, cut),
                          given ? target.value : cl_threshold_at(tally, cut), options),
        .deploy_threshold = given ? target.value : cl_deploy_threshold(tally, cut),
        .logit_threshold = cl_logit_threshold_at(tally, cut),
    };
    cl_set_cost(&found.point, ledger, cut);
    return found;
}

cutline_target_point *cl_target_points(cl_job *job, const cl_ledger *ledger,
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
