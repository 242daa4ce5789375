/* The normal and binomial distributions, and a seeded generator. */
#pragma once

#include <stdint.h>

/* The chance that a standard normal lies farther from 0 than z. */
double cl_two_sided_p(double z);

/* The z that a standard normal stays within with the chance `confidence`. */
double cl_two_sided_z(double confidence);

/* The chance of `k` or more successes in `n` trials; 0 < p < 1. */
double cl_binomial_tail(double k, double n, double p);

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
