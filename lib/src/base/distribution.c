#include "base/distribution.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

static constexpr double TWO_PI = 6.283185307179586476925;

static double two_sided_p(double z)
{
    return erfc(fabs(z) / sqrt(2));
}

/* Newton's method climbs to the root from below, because the tail is convex. */
double cl_two_sided_z(double confidence)
{
    double z = 0, step;
    do {
        step = (two_sided_p(z) - (1 - confidence)) * sqrt(TWO_PI) / 2 * exp(z * z / 2);
        z += step;
    } while (step > 1e-10);
    return z;
}

/* log(n!) minus Stirling's formula. lgamma would cancel badly, and it writes to a global. */
static double stirling_error(double n)
{
    /* The series needs a large argument, so a small one is raised by whole steps. */
    double raised = n, product = 1;
    while (raised <= 15)
        product *= ++raised;
    double s = 1 / (raised * raised);
    double error =
        (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - (1.0 / 1680 - s / 1188) * s) * s) * s) / raised;
    if (raised == n)
        return error;
    return error + (raised + 0.5) * log(raised) - (n + 0.5) * log(n) - (raised - n) - log(product);
}

static double deviance(double count, double mean)
{
    return count * log1p((count - mean) / mean) - (count - mean);
}

/* In the saddle-point form (Loader, 2000), which stays accurate for any n. */
double cl_binomial_log_pmf(double k, double n, double p)
{
    if (k == 0 || k == n)
        return n * (k == 0 ? log1p(-p) : log(p));
    return stirling_error(n) - stirling_error(k) - stirling_error(n - k) - deviance(k, n * p) -
           deviance(n - k, n * (1 - p)) + log(n / (TWO_PI * k * (n - k))) / 2;
}

/* The incomplete beta function over its leading factor, as a continued fraction by Lentz's method.
 * It converges fast for p below the mean. */
static double beta_fraction(double a, double b, double p)
{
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
    return fraction;
}

/* For k above the mean. */
static double upper_tail(double k, double n, double p)
{
    return exp(cl_binomial_log_pmf(k, n, p)) * (1 - p) * beta_fraction(k, n - k + 1, p);
}

double cl_binomial_tail(double k, double n, double p)
{
    if (k <= 0 || k > n)
        return k <= 0;
    return k + 1 > (n + 3) * p ? upper_tail(k, n, p) : 1 - upper_tail(n - k + 1, n, 1 - p);
}

/* The logarithm of p^a q^b / B(a, b) at the mean, from which it falls by the deviances. */
static double beta_log_scale(double a, double b)
{
    return log(a * b / (a + b) / TWO_PI) / 2 + stirling_error(a + b) - stirling_error(a) -
           stirling_error(b);
}

/* Solves for the quantile's log odds, whose density is log-concave for any a and b. So is its tail,
 * and Newton's method on the tail's logarithm cannot go astray. */
static double beta_log_odds(double a, double b, double z)
{
    constexpr double FARTHEST = 600; /* keeps the odds, times a + b, finite */
    /* The Cornish-Fisher expansion, whose error falls as 1 / min(a, b). */
    const double spread = sqrt(1 / a + 1 / b);
    double log_odds = log(a / b) - z * spread - (1 / a - 1 / b) * (z * z + 2) / 6;
    if (a > 1e6 && b > 1e6)
        return log_odds;

    const double log_chance = log(two_sided_p(z) / 2);
    const double log_scale = beta_log_scale(a, b);
    for (int round = 0; round < 100; round++) {
        log_odds = fmax(-FARTHEST, fmin(log_odds, FARTHEST));
        double odds = exp(log_odds), q = 1 / (1 + odds), p = odds * q;
        double log_density = log_scale - deviance(a, (a + b) * p) - deviance(b, (a + b) * q);
        double log_tail = p * (b + 1) < q * (a + 1)
                              ? log_density + log(beta_fraction(a, b, p) / a)
                              : log1p(-exp(log_density) * beta_fraction(b, a, q) / b);
        double step = (log_chance - log_tail) * exp(log_tail - log_density);
        log_odds += step;
        if (fabs(step) < 1e-6 * fmin(spread, 1) ||
            (fabs(log_odds) > FARTHEST && fabs(log_odds - step) >= FARTHEST && log_odds * step > 0))
            break;
    }
    return log_odds;
}

double cl_beta_lower_quantile(double a, double b, double z)
{
    return 1 / (1 + exp(-beta_log_odds(a, b, z)));
}

/* Twice the inverse hyperbolic sine of t / sqrt(freedom) is the log odds of a beta variable whose
 * parameters are both freedom / 2. */
double cl_two_sided_t_p(double t, double freedom)
{
    const double half = freedom / 2;
    if (half > 1e6)
        return two_sided_p(t);
    const double odds = exp(-2 * asinh(fabs(t) / sqrt(freedom))), q = 1 / (1 + odds), p = odds * q;
    if (!(p > 0))
        return p;
    const double log_density =
        beta_log_scale(half, half) - deviance(half, freedom * p) - deviance(half, freedom * q);
    return fmin(1, 2 * exp(log_density) * beta_fraction(half, half, p) / half);
}

double cl_two_sided_t(double z, double freedom)
{
    if (!(freedom < 1e6)) /* Fisher's expansion */
        return z + (z * z * z + z) / (4 * freedom);
    return sqrt(freedom) * sinh(-beta_log_odds(freedom / 2, freedom / 2, z) / 2);
}
