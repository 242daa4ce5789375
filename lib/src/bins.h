/* Fine bins for scores, numbered from the highest scores to the lowest. They have equal widths in
 * the bits of a score's magnitude, which suits probabilities and logits alike: `per_sign` bins for
 * scores of 0 or more, then as many for negative ones. */
#ifndef CL_BINS_H
#define CL_BINS_H

#include "entry.h"

#include <cutline/cutline.h>

typedef struct cl_bins {
    int64_t lowest, per_sign;
    unsigned shift;
} cl_bins;

/* Spreads the bins over a sample of the scores. The outer bins take whatever it did not foresee. */
cl_bins cl_bins_for(const cutline_data *data, size_t per_sign);

static inline size_t cl_bin_count(cl_bins bins)
{
    return 2 * (size_t)bins.per_sign;
}

static inline size_t cl_bin_of(cl_bins bins, double score)
{
    uint64_t bits = cl_bits(score);
    int64_t step = (int64_t)((bits & ~CL_SIGN_BIT) >> bins.shift) - bins.lowest;
    step = step < 0 ? 0 : step;
    step = step < bins.per_sign ? step : bins.per_sign - 1;
    int64_t flip_unless_negative = (int64_t)(bits >> 63) - 1;
    return (size_t)(bins.per_sign + (step ^ flip_unless_negative));
}

#endif
