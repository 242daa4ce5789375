/* How far the scores of two tallies lie apart, whatever their labels. */
#pragma once

#include "tally/tally.h"

/* The share of all mass that a cut predicts positive, before any scale. NaN without mass. */
static inline double cl_share_at(const cl_tally *tally, size_t cut)
{
    return cl_alert_rate(cl_unscaled_cells(tally, cut));
}

/* The last cut that predicts at most this share positive. */
size_t cl_last_cut_within(const cl_tally *tally, double share);

/* Both are NaN unless each tally has mass. */

/* The population stability index, in the bins between the reference's deciles. */
double cl_stability_index(const cl_tally *reference, const cl_tally *current);

/* The two-sample statistic of Kolmogorov and Smirnov. */
double cl_largest_gap(const cl_tally *reference, const cl_tally *current);
