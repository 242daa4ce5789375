#include "tally/deploy.h"

#include <stdlib.h>

/* Powers of ten are exact up to this one. */
static constexpr int EXACT_POWERS = 22;

double cl_decimal(double digits, int exponent)
{
    if (abs(exponent) > EXACT_POWERS)
        return (double)(digits * powl(10, exponent));
    double power = pow(10, abs(exponent));
    return (exponent < 0 ? digits / power : digits * power) + 0.0;
}

/* The multiple of 10^exponent that is nearest to `value`. */
static double rounded_decimal(double value, int exponent)
{
    return cl_decimal(round(cl_decimal(value, -exponent)), exponent);
}

/* A unit that is wider than the range has at most one multiple in it, so no shorter decimal is
 * missed by starting there. A hundredth of that unit is sure to have one. */
static double shortest_decimal(double middle, double reach)
{
    if (!isnormal(reach))
        return NAN;
    int widest = (int)floor(log10(2 * reach)) + 1;
    for (int exponent = widest; exponent >= widest - 2; exponent--) {
        double decimal = rounded_decimal(middle, exponent);
        /* The allowance admits an end of the range that is a short decimal but for rounding. */
        if (fabs(decimal - middle) <= reach * (1 + 1e-12))
            return decimal;
    }
    return NAN;
}

static bool separates(cutline_score_type type, double lower, double threshold, double upper)
{
    return lower < threshold && threshold <= upper &&
           cl_rounded_to(type, lower) < cl_rounded_to(type, threshold);
}

double cl_short_threshold(const cl_tally *tally, size_t first, size_t last)
{
    const cl_score_format format = tally->format;
    const double upper = cl_oriented(format, cl_threshold_at(tally, first));
    const double lower = cl_oriented(format, cl_threshold_at(tally, last + 1));
    cutline_score_type type = format.type;
    if (format.log_odds &&
        (upper > (format.negated ? 0 : 1) || !separates(type, lower, upper, upper)))
        return NAN;
    if (first == 0 && type == CUTLINE_FLOAT64) /* whose threshold holds in float32 too */
        type = CUTLINE_FLOAT32;
    double decimal = shortest_decimal(lower / 2 + upper / 2, upper / 4 - lower / 4);
    return cl_oriented(format, separates(type, lower, decimal, upper) ? decimal : upper);
}

double cl_deploy_threshold(const cl_tally *tally, size_t cut)
{
    return cut == tally->last ? cl_threshold_at(tally, cut) : cl_short_threshold(tally, cut, cut);
}
