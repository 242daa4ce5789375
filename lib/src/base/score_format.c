#include "base/score_format.h"

#include <float.h>
#include <math.h>

/* As FLT_MANT_DIG and FLT_MIN_EXP count them. */
static const struct {
    int digits, min_exponent;
} TYPES[] = {
    [CUTLINE_FLOAT64] = {DBL_MANT_DIG, DBL_MIN_EXP},
    [CUTLINE_FLOAT32] = {FLT_MANT_DIG, FLT_MIN_EXP},
    [CUTLINE_FLOAT16] = {11, -13},
    [CUTLINE_BFLOAT16] = {8, FLT_MIN_EXP},
};

/* The distance from a value of a type to the next one away from 0. */
static double spacing_at(cutline_score_type type, double value)
{
    int exponent;
    frexp(value, &exponent);
    if (value == 0 || exponent < TYPES[type].min_exponent)
        exponent = TYPES[type].min_exponent;
    return ldexp(1, exponent - TYPES[type].digits);
}

double cl_rounded_to(cutline_score_type type, double value)
{
    if (type == CUTLINE_FLOAT64 || !isfinite(value))
        return value;
    double spacing = spacing_at(type, value);
    return nearbyint(value / spacing) * spacing;
}

static double sigmoid(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

double cl_threshold_of(cl_score_format format, double score)
{
    score = cl_oriented(format, score);
    return format.log_odds ? sigmoid(score) : score;
}

/* The logit of a rounded probability can lie above the score that it came from. Bisection finds
 * where the sigmoid itself first reaches it, so a reported threshold keeps its row. */
static double least_log_odds(double probability)
{
    if (probability <= 0 || probability > 1)
        return probability > 1 ? INFINITY : -INFINITY;
    double below = -1024, enough = 1024, middle = 0;
    while (below < middle && middle < enough) {
        *(sigmoid(middle) >= probability ? &enough : &below) = middle;
        middle = (below + enough) / 2;
    }
    return enough;
}

double cl_cutoff_of(cl_score_format format, double threshold)
{
    if (format.log_odds && !isnan(threshold))
        return format.negated ? nextafter(-least_log_odds(nextafter(threshold, INFINITY)), INFINITY)
                              : least_log_odds(threshold);
    double rounded = cl_rounded_to(format.type, cl_oriented(format, threshold));
    if (format.type == CUTLINE_FLOAT64 || !isfinite(rounded))
        return rounded;
    /* Half a step lower also admits a score that came as the short decimal of that value. */
    return rounded - spacing_at(format.type, nextafter(rounded, -INFINITY)) / 2;
}

double cl_just_above(cutline_score_type type, double top)
{
    double above = nextafterf((float)top, INFINITY);
    if (!isfinite(above))
        return fmax(0x1p128, nextafter(top, INFINITY));
    double rounded = cl_rounded_to(type, top);
    bool coarse = type == CUTLINE_FLOAT16 || type == CUTLINE_BFLOAT16;
    return coarse ? fmax(above, rounded + spacing_at(type, rounded)) : above;
}
