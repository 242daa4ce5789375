/* Four exponentials at once, each within a few units in the last place. */
#pragma once

#include "base/lanes.h"

/* e^x for x of 0 or less. What would be subnormal comes out as 0. */
static inline cl_lanes cl_exp_lanes(cl_lanes x)
{
    constexpr double log2_e = 0x1.71547652B82FEp0;
    constexpr double rounder = 0x1.8p52;
    /* ln 2 in two parts, of which the first has room for an exact product. */
    constexpr double ln2_high = 0x1.62E42FEEp-1;
    constexpr double ln2_low = 0x1.A39EF35793C76p-33;
    const cl_lane_mask normal = x > -708;
    x = cl_choose_lanes(normal, x, (cl_lanes){});
    cl_lanes shifted = x * log2_e + rounder, twos = shifted - rounder;
    cl_lanes r = (x - twos * ln2_high) - twos * ln2_low, r2 = r * r, r4 = r2 * r2;
    /* Taylor's series for |r| up to ln 2 / 2, grouped so that few steps wait for each other. */
    cl_lanes early = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
    cl_lanes middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
    cl_lanes late =
        (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
    cl_lanes fraction = 1 + (r + r2 * (early + r4 * (middle + r4 * late)));
    return (cl_lanes)(((cl_lane_bits)fraction + ((cl_lane_bits)shifted << 52)) &
                      (cl_lane_bits)normal);
}

/* An event's probability and that of its opposite. Neither is taken from 1, so a small one keeps
 * all its digits. */
typedef struct cl_chances {
    cl_lanes yes, no;
    cl_lanes long_odds; /* the lesser over the greater */
} cl_chances;

static inline cl_chances cl_chances_of(cl_lanes log_odds)
{
    cl_lanes odds = cl_exp_lanes(-cl_abs_lanes(log_odds));
    cl_lanes greater = 1 / (1 + odds), lesser = odds * greater;
    return (cl_chances){cl_choose_lanes(log_odds < 0, lesser, greater),
                        cl_choose_lanes(log_odds < 0, greater, lesser), odds};
}
