/* Seeded random numbers. */
#pragma once

#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood, 2014). */
typedef struct cl_random {
    uint64_t state;
} cl_random;

static inline uint64_t cl_random_bits(cl_random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* One of many unrelated streams from a seed. */
cl_random cl_random_stream(uint64_t seed, uint64_t stream);

/* The number of successes in `n` trials, in constant expected time. */
double cl_random_binomial(cl_random *random, double n, double p);

/* From the gamma distribution of shape 1/2, whose mean is 1/2. */
double cl_random_half_gamma(cl_random *random);
