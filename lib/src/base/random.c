#include "base/random.h"

#include "base/distribution.h"

#include <math.h>

cl_random cl_random_stream(uint64_t seed, uint64_t stream)
{
    cl_random random = {seed};
    random.state = cl_random_bits(&random) + stream;
    return (cl_random){cl_random_bits(&random)};
}

/* Strictly between 0 and 1. */
static double uniform(cl_random *random)
{
    return ((double)(cl_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

static double binomial_by_inversion(cl_random *random, double n, double p)
{
    double k = 0, odds = p / (1 - p), chance = exp(n * log1p(-p)), rest = uniform(random);
    while (rest > chance && chance > 0 && k < n) {
        rest -= chance;
        k++;
        chance *= odds * (n - k + 1) / k;
    }
    return k;
}

/* Transformed rejection with squeeze (Hoermann, 1993); for p <= 0.5 and a mean of 10 or more. */
static double binomial_by_rejection(cl_random *random, double n, double p)
{
    double deviation = sqrt(n * p * (1 - p));
    double b = 1.15 + 2.53 * deviation, a = -0.0873 + 0.0248 * b + 0.01 * p;
    for (;;) {
        double u = uniform(random) - 0.5, v = uniform(random), margin = 0.5 - fabs(u);
        double k = floor((2 * a / margin + b) * u + n * p + 0.5);
        if (k < 0 || k > n)
            continue;
        if (margin >= 0.07 && v <= 0.92 - 4.2 / b)
            return k;
        double height = v * (2.83 + 5.1 / b) * deviation / (a / (margin * margin) + b);
        if (log(height) <=
            cl_binomial_log_pmf(k, n, p) - cl_binomial_log_pmf(floor((n + 1) * p), n, p))
            return k;
    }
}

double cl_random_binomial(cl_random *random, double n, double p)
{
    double rarer = p > 0.5 ? 1 - p : p;
    double count = n * rarer < 10 ? binomial_by_inversion(random, n, rarer)
                                  : binomial_by_rejection(random, n, rarer);
    return p > 0.5 ? n - count : count;
}

/* Half the square of a standard normal, by Marsaglia's polar method. */
double cl_random_half_gamma(cl_random *random)
{
    for (;;) {
        double x = uniform(random), y = uniform(random), square = x * x + y * y;
        if (square < 1)
            return -log(square) * x * x / square;
    }
}
