#include "inference/point_intervals.h"

#include "tally/decisions/recommend.h"
#include "tally/decisions/targets.h"

#include <stdcountof.h>

typedef struct measure {
    size_t value, interval; /* offsets into a point, and into its intervals */
    double worst, best;     /* what it counts as where only one end leaves it undefined */
} measure;

#define MEASURE(name, ...)                                                                         \
    {offsetof(cutline_point, name), offsetof(cutline_point_intervals, name), __VA_ARGS__},
#define MORE(lowest, highest) lowest, highest
#define LESS(lowest, highest) highest, lowest
#define NEITHER(lowest, highest) NAN, NAN
#define RATE(name, formula, lowest, highest, better, ...) MEASURE(name, better(lowest, highest))
static const measure MEASURES[] = {MEASURE(threshold, NAN, NAN) MEASURE(cost, NAN, NAN)
                                       MEASURE(f_beta, 0, 1) CUTLINE_RATES(RATE)};
static_assert(2 * countof(MEASURES) == CL_POINT_STATISTICS);

static double value_in(const cutline_point *point, const measure *which)
{
    return *(const double *)((const char *)point + which->value);
}

/* Where no cut meets the target, the end of the curve that is nearest to it. To leave such
 * resamples out would hide that the target may be beyond the model. */
static cutline_point point_in(const cl_tally *resample, cl_shift unseen, cutline_target target,
                              const cutline_options *options)
{
    size_t cut = cl_cut_for(resample, target, unseen);
    if (cut == CL_NO_CUT)
        cut = target.kind == CUTLINE_AT_RECALL ? resample->last : 0;
    return cl_point(cl_shifted(cl_cells_at(resample, cut), unseen),
                    target.kind == CUTLINE_AT_THRESHOLD ? target.value
                                                        : cl_threshold_at(resample, cut),
                    options);
}

void cl_estimate_point(const cl_tally *resample, const cl_shift unseen[2], cutline_target target,
                       const cutline_options *options, double values[CL_POINT_STATISTICS])
{
    const cutline_point worse = point_in(resample, unseen[0], target, options),
                        better = point_in(resample, unseen[1], target, options);
    for (size_t i = 0; i < countof(MEASURES); i++) {
        double one = value_in(&worse, &MEASURES[i]), other = value_in(&better, &MEASURES[i]);
        if (isnan(one) && isnan(other))
            continue;
        one = isnan(one) ? MEASURES[i].worst : one;
        other = isnan(other) ? MEASURES[i].best : other;
        values[2 * i] = fmin(one, other);
        values[2 * i + 1] = fmax(one, other);
    }
}

cutline_point_intervals cl_point_intervals(const cl_replicates *replicates, size_t first,
                                           double confidence, const cutline_point *estimate)
{
    cutline_point_intervals all;
    for (size_t i = 0; i < countof(MEASURES); i++) {
        const double own = value_in(estimate, &MEASURES[i]);
        const cutline_interval found =
            cl_percentiles(replicates, confidence, first + 2 * i, first + 2 * i + 1);
        *(cutline_interval *)((char *)&all + MEASURES[i].interval) =
            isnan(own) || isnan(found.low)
                ? (cutline_interval){NAN, NAN}
                : (cutline_interval){fmin(found.low, own), fmax(found.high, own)};
    }
    return all;
}
