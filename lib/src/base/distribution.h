/* The normal, t, binomial and beta distributions. */
#pragma once

/* The z that a standard normal stays within with the chance `confidence`. */
double cl_two_sided_z(double confidence);

/* The same two for Student's t, which takes the normal's `z` for the confidence. */
double cl_two_sided_t_p(double t, double freedom);
double cl_two_sided_t(double z, double freedom);

/* The chance of `k` or more successes in `n` trials; 0 < p < 1. */
double cl_binomial_tail(double k, double n, double p);

/* The logarithm of the chance of exactly `k`, which like `n` need not be whole. */
double cl_binomial_log_pmf(double k, double n, double p);

/* The value that a beta variable falls below as often as a standard normal falls below -z.
 * `a` and `b` are above 0, and z is 0 or more. */
double cl_beta_lower_quantile(double a, double b, double z);
