/* ROC, PR and gains curves, thinned to a number of points with a true bound on the error. */
#pragma once

#include "tally/tally.h"

/* Both curves of a tally, each keeping the cut `required_cut` if there is one. Either may be
 * nullptr.
 */
[[nodiscard]] bool cl_tally_curves(cl_job *job, const cl_tally *tally, size_t max_points,
                                   size_t required_cut, cutline_curve *roc, cutline_curve *pr);

/* Recall against the alert rate. */
[[nodiscard]] bool cl_gains_curve(cl_job *job, const cl_tally *tally, size_t max_points,
                                  size_t required_cut, cutline_curve *gains);

/* A curve with no thresholds, from at least one point. */
[[nodiscard]] bool cl_polyline_curve(cl_job *job, const double *x, const double *y, size_t count,
                                     size_t max_points, cutline_curve *curve);
