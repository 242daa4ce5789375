/* Finding where many scores fall among a tally's cuts, in about constant time each. */
#pragma once

#include "base/rows.h"
#include "sort/bins.h"
#include "tally/tally.h"

typedef struct cl_locator {
    const double *threshold;
    cl_bins bins;
    uint32_t *cuts_above; /* for each bin, and one past the last */
} cl_locator;

/* The cuts whose thresholds are above a score, and those whose thresholds are at least that.
 * They differ where the tally has the score. */
typedef struct cl_place {
    uint32_t above, at_least;
} cl_place;

[[nodiscard]] bool cl_locator_for(cl_arena *arena, const cl_tally *tally, cl_locator *locator);

/* Places up to CL_BATCH neighbouring scores of `data`.
 *
 * Most scores fall into a bin with no cut. The rest take one step of a binary search each in turn,
 * so that their loads overlap and nothing branches on a comparison. */
static inline void cl_locate(const cl_locator *locator, const cutline_data *data, size_t first,
                             size_t count, cl_place *places)
{
    static_assert(CL_BATCH <= 64, "one bit for each score");
    const cl_locator index = *locator;
    double scores[CL_BATCH];
    uint32_t candidates[CL_BATCH];
    uint64_t unsettled = 0;
    cl_copy_scores(data, first, count, scores);
    size_t bins[CL_BATCH];
    for (size_t i = 0; i < count; i++)
        bins[i] = cl_bin_of(index.bins, scores[i]);
    for (size_t i = count; i-- > 0;) {
        const uint32_t *cuts = index.cuts_above + bins[i];
        places[i] = (cl_place){cuts[0], cuts[0]};
        candidates[i] = cuts[1] - cuts[0];
        unsettled = 2 * unsettled + (candidates[i] > 0);
    }
    while (unsettled) {
        for (uint64_t rest = unsettled; rest; rest &= rest - 1) {
            int i = __builtin_ctzll(rest);
            uint32_t step = (candidates[i] + 1) / 2, probe = places[i].at_least + step;
            uint32_t passes = -(uint32_t)(index.threshold[probe] >= scores[i]);
            uint32_t tied = index.threshold[probe] <= scores[i];
            places[i].above += passes & (probe - tied - places[i].above);
            places[i].at_least += passes & step;
            candidates[i] = (passes & (candidates[i] - step)) | (~passes & (step - 1));
            unsettled ^= (uint64_t)(candidates[i] == 0) << i;
        }
    }
}
