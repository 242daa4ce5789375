/* Fine bins for scores, numbered from the highest scores to the lowest. They have equal widths in
 * the bits of a score's magnitude, which suits probabilities and logits alike. */
#pragma once

#include "sort/entry.h"

#include <math.h>

typedef struct cl_bins {
    size_t count, first_negative;
    /* Scores beyond `most` or `deepest`, or nearer 0 than `least`, share the outer bins. */
    double most, deepest, least;
    uint64_t lowest;
    unsigned shift;
} cl_bins;

/* Spreads up to `per_sign` bins over a sample of the scores, and as many over negative ones. */
cl_bins cl_bins_for(const cutline_data *data, size_t per_sign);

static inline size_t cl_bin_of(cl_bins bins, double score)
{
    double capped = score < bins.most ? score : bins.most;
    double magnitude = fabs(capped > bins.deepest ? capped : bins.deepest);
    magnitude = magnitude > bins.least ? magnitude : bins.least;
    uint64_t step = (cl_bits(magnitude) >> bins.shift) - bins.lowest;
    uint64_t flip_unless_negative = (cl_bits(score) >> 63) - 1;
    return bins.first_negative + (step ^ flip_unless_negative);
}
