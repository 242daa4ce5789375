#include "base/distribution.h"

#include <float.h>
#include <math.h>

constexpr double TWO_PI = 6.283185307179586476925;

double cl_two_sided_p(double z)
{
    return erfc(fabs(z) / sqrt(2));
}

/* Newton's method climbs to the root from below, because the tail is convex. */
double cl_two_sided_z(double confidence)
{
    double z = 0, step;
    do {
        step = (cl_two_sided_p(z) - (1 - confidence)) * sqrt(TWO_PI) / 2 * exp(z * z / 2);
        z += step;
    } while (step > 1e-10);
    return z;
}

/* log(n!) minus Stirling's formula. lgamma would cancel badly, and it writes to a global. */
static double stirling_error(double n)
{
    if (n > 15) {
        double s = 1 / (n * n);
        return (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - (1.0 / 1680 - s / 1188) * s) * s) * s) / n;
    }
    double factorial = 1;
    for (int i = 2; i <= (int)n; i++)
        factorial *= i;
    return log(factorial) - (n * log(n) - n + log(TWO_PI * n) / 2);
}

static double deviance(double count, double mean)
{
    return count * log1p((count - mean) / mean) - (count - mean);
}

/* In the saddle-point form (Loader, 2000), which stays accurate for any n. */
static double binomial_log_pmf(double k, double n, double p)
{
    if (k == 0 || k == n)
        return n * (k == 0 ? log1p(-p) : log(p));
    return stirling_error(n) - stirling_error(k) - stirling_error(n - k) - deviance(k, n * p) -
           deviance(n - k, n * (1 - p)) + log(n / (TWO_PI * k * (n - k))) / 2;
}

/* The incomplete beta function's continued fraction, by Lentz's method; k is above the mean. */
static double upper_tail(double k, double n, double p)
{
    double a = k, b = n - k + 1;
    double c = 1, d = 1 / (1 - (a + b) * p / (a + 1)), fraction = d, change = 0;
    for (uint64_t step = 1; fabs(change - 1) > 4 * DBL_EPSILON; step++) {
        double m = (double)step;
        double terms[] = {m * (b - m) * p / ((a + 2 * m - 1) * (a + 2 * m)),
                          -(a + m) * (a + b + m) * p / ((a + 2 * m) * (a + 2 * m + 1))};
        for (int i = 0; i < 2; i++) {
            d = 1 / (1 + terms[i] * d);
            c = 1 + terms[i] / c;
            change = c * d;
            fraction *= change;
        }
    }
    return exp(binomial_log_pmf(k, n, p)) * (1 - p) * fraction;
}

double cl_binomial_tail(double k, double n, double p)
{
    if (k <= 0 || k > n)
        return k <= 0;
    return k + 1 > (n + 3) * p ? upper_tail(k, n, p) : 1 - upper_tail(n - k + 1, n, 1 - p);
}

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
        if (log(height) <= binomial_log_pmf(k, n, p) - binomial_log_pmf(floor((n + 1) * p), n, p))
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
