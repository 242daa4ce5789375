/* How thresholds, as the caller gives and gets them, relate to the scores that are ranked. */
#pragma once

#include <cutline/cutline.h>

typedef struct cl_score_format {
    /* Under a transform the scores are log-odds, which stay apart where probabilities round to 0
     * or 1. Thresholds are probabilities all the same. */
    bool log_odds;
    cutline_score_type type; /* of the scores as they were sent */
    bool negated;            /* lower scores are positive, so they are ranked with the other sign */
} cl_score_format;

/* Between the caller's sign and the ranked one, either way. */
static inline double cl_oriented(cl_score_format format, double value)
{
    return format.negated ? 0 - value : value;
}

/* To the nearest value of a type, as if its exponent had no upper limit. */
double cl_rounded_to(cutline_score_type type, double value);

/* The threshold that a ranked score is reported as. */
double cl_threshold_of(cl_score_format format, double score);

/* The least ranked score that a given threshold predicts positive. NaN stays NaN. */
double cl_cutoff_of(cl_score_format format, double threshold);

/* Finite, and above `top` even when both are rounded to float or to `type`. Nothing finite is
 * above DBL_MAX. */
double cl_just_above(cutline_score_type type, double top);
