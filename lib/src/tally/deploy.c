#include "tally/deploy.h"

#include <stdlib.h>

/* Powers of ten are exact up to this one. */
constexpr int EXACT_POWERS = 22;

/* The multiple of 10^exponent that is nearest to `value`. */
static double rounded_decimal(double value, int exponent)
{
    if (abs(exponent) > EXACT_POWERS) {
        long double unit = powl(10, exponent);
        return (double)(roundl(value / unit) * unit);
    }
    double power = pow(10, abs(exponent));
    return (exponent < 0 ? round(value * power) / power : round(value / power) * power) + 0.0;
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

double cl_deploy_threshold(const cl_tally *tally, size_t cut)
{
    const double upper = cl_threshold_at(tally, cut);
    if (cut == tally->last)
        return upper;
    const double lower = cl_threshold_at(tally, cut + 1);
    cutline_score_type type = tally->format.type;
    if (tally->format.log_odds && (upper > 1 || !separates(type, lower, upper, upper)))
        return NAN;
    if (cut == 0 && type == CUTLINE_FLOAT64) /* whose threshold holds in float32 too */
        type = CUTLINE_FLOAT32;
    double decimal = shortest_decimal(lower / 2 + upper / 2, upper / 4 - lower / 4);
    return separates(type, lower, decimal, upper) ? decimal : upper;
}
