/* Four natural logarithms at once, each within a few units in the last place. */
#pragma once

#include "base/lanes.h"

/* fraction * 2^exponent, with the fraction between √½ and √2. */
typedef struct cl_factored {
    cl_lanes fraction, exponent;
} cl_factored;

/* For positive, normal numbers. */
static inline cl_factored cl_factor_lanes(cl_lanes x)
{
    const uint64_t one = 0x3FF0000000000000, root_half = 0x3FE6A09E667F3BCD;
    const uint64_t two_to_52 = 0x4330000000000000, low_52 = (UINT64_C(1) << 52) - 1;
    cl_lane_bits bits = (cl_lane_bits)x + (one - root_half);
    return (cl_factored){(cl_lanes)((bits & low_52) + root_half),
                         (cl_lanes)(bits >> 52 | two_to_52) - (0x1p52 + 1023)};
}

/* log f is 2 artanh s for s = (f - 1) / (f + 1), and that series gains 5 bits a term. */
static inline cl_lanes cl_log_lanes(cl_factored x)
{
    cl_lanes s = (x.fraction - 1) / (x.fraction + 1), z = s * s, z2 = z * z, z4 = z2 * z2;
    /* Grouped so that few steps wait for each other. */
    cl_lanes early = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
    cl_lanes late =
        (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17)) + z4 * (2.0 / 19);
    return x.exponent * 0x1.62E42FEFA39EFp-1 + (2 * s + s * z * (early + z4 * late));
}

/* log(1 + x) for x from 0 to 1. The second term restores what adding 1 rounds away. */
static inline cl_lanes cl_log1p_lanes(cl_lanes x)
{
    cl_lanes sum = 1 + x;
    return cl_log_lanes(cl_factor_lanes(sum)) + (x - (sum - 1)) * (1 / sum);
}
