/* Placing scores among a tally's cuts without comparing them. Bins are so fine that few hold a cut,
 * and a bit marks each that does. A score in any other bin has its place from the number of marks
 * before it. Scores are binned as float32, eight to a vector: rounding keeps their order. */
#pragma once

#include "base/rows.h"
#include "sort/bins.h"
#include "tally/tally.h"

constexpr uint32_t CL_WORD_BINS = 32;

typedef struct cl_sieve_word {
    uint32_t marks;
    uint32_t marks_so_far; /* with this word's */
} cl_sieve_word;

typedef struct cl_sieve {
    int32_t least, most; /* the bits of a magnitude; those beyond share the outer bins */
    uint32_t shift, first_negative, last_bin;
    cl_sieve_word *words;
    uint32_t marks;
    uint32_t *cuts_in; /* the first so many marked bins */
} cl_sieve;

/* `range` is a set of bins for the tally's thresholds. */
[[nodiscard]] bool cl_sieve_for(cl_arena *arena, const cl_tally *tally, cl_bins range,
                                cl_sieve *sieve);

/* Numbered from the highest scores to the lowest. */
static inline uint32_t cl_sieve_bin(const cl_sieve *sieve, float score)
{
    const int32_t bits = (int32_t)cl_float_bits(score), magnitude = bits & INT32_MAX;
    const int32_t capped = magnitude < sieve->most ? magnitude : sieve->most;
    const int32_t within = capped > sieve->least ? capped : sieve->least;
    const uint32_t flip_unless_negative = ((uint32_t)bits >> 31) - 1;
    const uint32_t step = (uint32_t)(within - sieve->least) >> sieve->shift;
    const uint32_t bin = sieve->first_negative + (step ^ flip_unless_negative);
    return bin < sieve->last_bin ? bin : sieve->last_bin;
}

/* For CL_BATCH neighbouring scores: how many marked bins come before each, and 1 if its own is. */
static inline void cl_sift(const cl_sieve *sieve, const cutline_data *data, size_t first,
                           uint32_t *restrict marks_before, uint32_t *restrict marked)
{
    const cl_sieve own = *sieve;
    uint32_t bins[CL_BATCH];
    if (data->scores) {
        cl_prefetch_ahead(data->scores + first, CL_BATCH * sizeof(double));
        for (size_t i = 0; i < CL_BATCH; i++)
            bins[i] = cl_sieve_bin(&own, (float)data->scores[first + i]);
    } else {
        cl_prefetch_ahead(data->scores_f32 + first, CL_BATCH * sizeof(float));
        for (size_t i = 0; i < CL_BATCH; i++)
            bins[i] = cl_sieve_bin(&own, data->scores_f32[first + i]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < CL_BATCH; i++) {
        const cl_sieve_word word = own.words[bins[i] / CL_WORD_BINS];
        marked[i] = word.marks >> bins[i] % CL_WORD_BINS;
        marks_before[i] = word.marks_so_far - (uint32_t)__builtin_popcount(marked[i]);
    }
    for (size_t i = 0; i < CL_BATCH; i++)
        marked[i] &= 1;
}
