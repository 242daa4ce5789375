/* Running sums of both classes' masses that keep what rounding drops (Knuth's two-sum). */
#pragma once

#include <stdint.h>

/* The positives' mass, then the negatives'. */
typedef double cl_mass_pair [[gnu::vector_size(2 * sizeof(double))]];
typedef uint64_t cl_pair_bits [[gnu::vector_size(sizeof(cl_mass_pair))]];

typedef struct cl_mass_sum {
    cl_mass_pair sum, dropped;
} cl_mass_sum;

/* Returns the new total. */
static inline cl_mass_pair cl_add_masses(cl_mass_sum *total, cl_mass_pair term)
{
    cl_mass_pair sum = total->sum + term, taken = sum - total->sum;
    total->dropped += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
    return sum + total->dropped;
}
