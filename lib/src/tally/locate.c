#include "tally/locate.h"

constexpr size_t BINS_PER_CUT = 8;
constexpr size_t MIN_BINS = 512;
constexpr size_t MAX_BINS = 1 << 19;

bool cl_locator_for(cl_arena *arena, const cl_tally *tally, cl_locator *locator)
{
    const cutline_data scores = {.rows = tally->last, .scores = tally->threshold + 1};
    cl_bins bins = cl_bins_for(&scores, cl_min(MIN_BINS + BINS_PER_CUT * tally->last, MAX_BINS));
    uint32_t *cuts_above = cl_take_zeroed(arena, bins.count + 1, sizeof *cuts_above);
    if (!cuts_above)
        return false;
    for (size_t cut = 1; cut <= tally->last; cut++)
        cuts_above[cl_bin_of(bins, tally->threshold[cut]) + 1] = (uint32_t)cut;
    uint32_t so_far = 0;
    for (size_t bin = 0; bin <= bins.count; bin++)
        cuts_above[bin] = so_far = cuts_above[bin] > so_far ? cuts_above[bin] : so_far;
    *locator = (cl_locator){tally->threshold, bins, cuts_above};
    return true;
}
