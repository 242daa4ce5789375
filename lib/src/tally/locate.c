#include "tally/locate.h"

#include "base/processor.h"

static constexpr size_t BINS_PER_CUT = 3;
static constexpr size_t MIN_BINS = 512;
static constexpr size_t MAX_BINS = 1 << 19;

/* A tally with too few cuts to fill a window gets more, below any score. */
static const double *thresholds_for_windows(cl_arena *arena, const cl_tally *tally)
{
    if (tally->last >= CL_WINDOW)
        return tally->threshold;
    double *threshold = cl_take(arena, 1 + CL_WINDOW, sizeof *threshold);
    for (size_t cut = 0; threshold && cut <= CL_WINDOW; cut++)
        threshold[cut] = cut <= tally->last ? tally->threshold[cut] : -INFINITY;
    return threshold;
}

/* A bin's window starts at its first cut, or as near to that as the last cut allows. */
static void place_windows(void *argument, [[maybe_unused]] size_t index)
{
    const cl_locator locator = *(const cl_locator *)argument;
    for (size_t first = 0; first < locator.last_window; first += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, locator.last_window - first);
        size_t bins[CL_BATCH];
        for (size_t i = 0; i < count; i++)
            bins[i] = cl_bin_of(locator.bins, locator.threshold[first + i + 1]);
        for (size_t i = 0; i < count; i++)
            locator.window[bins[i] + 1] = (uint32_t)(first + i + 1);
    }
    uint32_t so_far = 0;
    for (uint32_t *window = locator.window; window <= locator.window + locator.bins.count; window++)
        *window = so_far = *window > so_far ? *window : so_far;
}
CL_VECTOR_CLONES(place_windows)

bool cl_locator_for(cl_arena *arena, const cl_tally *tally, cl_locator *locator)
{
    const cutline_data scores = {.rows = tally->last, .scores = tally->threshold + 1};
    /* A long tally still gets a bin for each cut, since each step of a search misses the cache. */
    const cl_bins bins = cl_bins_for(
        &scores, cl_max(tally->last, cl_min(MIN_BINS + BINS_PER_CUT * tally->last, MAX_BINS)));
    *locator = (cl_locator){thresholds_for_windows(arena, tally),
                            cl_max(tally->last, CL_WINDOW) - CL_WINDOW, bins,
                            cl_take_zeroed(arena, bins.count + 1, sizeof(uint32_t))};
    return cl_run(arena->job, 1, 0, CL_FASTEST(arena->job, place_windows), locator);
}
