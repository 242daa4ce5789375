/* Fine bins for scores, numbered from the highest scores to the lowest. They have equal widths in
 * the rough log-odds of a score's magnitude, so they narrow towards both ends of its range. That
 * suits logits, and probabilities that crowd at 0 or at 1. */
#pragma once

#include "sort/entry.h"

#include <math.h>

typedef struct cl_bins {
    size_t count, first_negative;
    /* Scores beyond `most` or `deepest`, or nearer 0 than `least`, share the outer bins. */
    double most, deepest, least;
    double ceiling;  /* a little above `most` */
    uint64_t lowest; /* the log-odds of `least` */
    unsigned shift;
} cl_bins;

/* Spreads up to `per_sign` bins over a sample of the scores, and as many over negative ones. */
cl_bins cl_bins_for(const cutline_data *data, size_t per_sign);

/* A number's bits are about its logarithm. This may wrap round, but its differences do not. */
static inline uint64_t cl_rough_log_odds(double magnitude, double ceiling)
{
    return cl_bits(magnitude) - cl_bits(ceiling - magnitude);
}

static inline size_t cl_bin_of(cl_bins bins, double score)
{
    double capped = score < bins.most ? score : bins.most;
    double magnitude = fabs(capped > bins.deepest ? capped : bins.deepest);
    magnitude = magnitude > bins.least ? magnitude : bins.least;
    uint64_t step = (cl_rough_log_odds(magnitude, bins.ceiling) - bins.lowest) >> bins.shift;
    uint64_t flip_unless_negative = (cl_bits(score) >> 63) - 1;
    return bins.first_negative + (step ^ flip_unless_negative);
}
