/* Finding where many scores fall among a tally's cuts, in about constant time each. */
#pragma once

#include "base/rows.h"
#include "sort/bins.h"
#include "tally/tally.h"

/* A score is compared with this many neighbouring cuts at once. */
constexpr size_t CL_WINDOW = 4;

typedef struct cl_locator {
    const double *threshold;
    size_t last_window;
    cl_bins bins;
    uint32_t *window; /* for each bin, and one past the last: the cut before its window */
} cl_locator;

/* The cuts whose thresholds are above a score, and those whose thresholds are at least that.
 * They differ where the tally has the score. */
typedef struct cl_place {
    uint32_t above, at_least;
} cl_place;

[[nodiscard]] bool cl_locator_for(cl_arena *arena, const cl_tally *tally, cl_locator *locator);

/* For the scores in `unsettled`, which lie below their windows. Each takes one step of a binary
 * search in turn, so that their loads overlap and nothing branches on a comparison. */
static inline void cl_search_bins(const cl_locator *locator, const double *scores,
                                  uint64_t unsettled, size_t *slots)
{
    const double *threshold = locator->threshold;
    size_t reached[CL_BATCH], candidates[CL_BATCH];
    for (uint64_t rest = unsettled; rest; rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);
        const uint32_t *window = locator->window + cl_bin_of(locator->bins, scores[i]);
        reached[i] = window[0] + CL_WINDOW;
        candidates[i] = window[1] - window[0];
    }
    for (uint64_t searching = unsettled; searching;) {
        for (uint64_t rest = searching; rest; rest &= rest - 1) {
            const int i = __builtin_ctzll(rest);
            const size_t step = (candidates[i] + 1) / 2;
            reached[i] += step & -(size_t)(threshold[reached[i] + step] >= scores[i]);
            candidates[i] -= step;
            searching ^= (uint64_t)(candidates[i] == 0) << i;
        }
    }
    for (uint64_t rest = unsettled; rest; rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);
        slots[i] = 2 * reached[i] - (threshold[reached[i]] <= scores[i]);
    }
}

/* For up to CL_BATCH scores. Slot 0 lies above cut 1, slot 1 is tied with it, slot 2 lies between
 * cuts 1 and 2, and so on. */
static inline void cl_find_slots(const cl_locator *locator, const double *scores, size_t count,
                                 size_t *restrict slots)
{
    static_assert(CL_BATCH <= 64, "one bit for each score");
    const cl_locator index = *locator;
    double windows[CL_BATCH][CL_WINDOW];
    for (size_t i = 0; i < count; i++)
        slots[i] = cl_bin_of(index.bins, scores[i]);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        slots[i] = index.window[slots[i]];
        memcpy(windows[i], index.threshold + 1 + slots[i], sizeof windows[i]);
    }
    uint64_t unsettled = 0;
    for (size_t i = 0; i < count; i++) {
        size_t passed = 0;
        for (size_t j = 0; j < CL_WINDOW; j++)
            passed += (size_t)(windows[i][j] > scores[i]) + (size_t)(windows[i][j] >= scores[i]);
        unsettled |= (passed / (2 * CL_WINDOW) & (slots[i] != index.last_window)) << i;
        slots[i] = 2 * slots[i] + passed;
    }
    if (unsettled)
        cl_search_bins(locator, scores, unsettled, slots);
}

/* Places up to CL_BATCH neighbouring scores of `data`. */
static inline void cl_locate(const cl_locator *locator, const cutline_data *data, size_t first,
                             size_t count, cl_place *places)
{
    double scores[CL_BATCH];
    size_t slots[CL_BATCH];
    cl_copy_scores(data, first, count, scores);
    cl_find_slots(locator, scores, count, slots);
    for (size_t i = 0; i < count; i++)
        places[i] = (cl_place){(uint32_t)(slots[i] / 2), (uint32_t)((slots[i] + 1) / 2)};
}
