#include "locate.h"

#include "rows.h"

enum { BINS_PER_CUT = 8, MIN_BINS = 512, MAX_BINS = 1 << 19 };

bool cl_locator_for(cl_arena *arena, const cl_tally *tally, cl_locator *locator)
{
    const cutline_data scores = {.rows = tally->last, .scores = tally->threshold + 1};
    cl_bins bins = cl_bins_for(&scores, cl_min(MIN_BINS + BINS_PER_CUT * tally->last, MAX_BINS));
    uint32_t *cuts_above = cl_take_zeroed(arena, cl_bin_count(bins) + 1, sizeof *cuts_above);
    if (!cuts_above)
        return false;
    for (size_t cut = 1; cut <= tally->last; cut++)
        cuts_above[cl_bin_of(bins, tally->threshold[cut]) + 1] = (uint32_t)cut;
    uint32_t so_far = 0;
    for (size_t bin = 0; bin <= cl_bin_count(bins); bin++)
        cuts_above[bin] = so_far = cuts_above[bin] > so_far ? cuts_above[bin] : so_far;
    *locator = (cl_locator){tally->threshold, bins, cuts_above};
    return true;
}

/* Most scores fall into a bin with no cut. The rest take one step of a binary search each in turn,
 * so that their loads overlap and nothing branches on a comparison. */
void cl_locate(const cl_locator *locator, const cutline_data *data, size_t first, size_t count,
               cl_place *places)
{
    _Static_assert(CL_BATCH <= 64, "one bit for each score");
    const cl_locator index = *locator;
    double scores[CL_BATCH];
    uint32_t candidates[CL_BATCH];
    uint64_t unsettled = 0;
    cl_copy_scores(data, first, count, scores);
    for (size_t i = count; i-- > 0;) {
        const uint32_t *cuts = index.cuts_above + cl_bin_of(index.bins, scores[i]);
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
