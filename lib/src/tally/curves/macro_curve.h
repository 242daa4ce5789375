/* Macro-average curves: the mean height of the classes' curves at every x, with no grid.
 * ROC curves are straight between their points. PR curves are steps, as in average precision.
 * So the area under each mean curve is the mean of the areas. */
#pragma once

#include "tally/tally.h"

/* At `x` the curve jumps from `enter` to `leave`. It runs straight to the next knot. */
typedef struct cl_knot {
    double x, enter, leave;
} cl_knot;

/* Knots from x = 0 to x = 1, strictly ascending; none where the curve is undefined. */
typedef struct cl_outline {
    size_t count;
    cl_knot *knots;
} cl_outline;

[[nodiscard]] bool cl_outlines_of(cl_arena *arena, const cl_tally *tally, cl_outline *roc,
                                  cl_outline *pr);

/* Overwrites `outlines`. */
bool cl_mean_curve(cl_job *job, cl_outline *outlines, size_t count, size_t max_points,
                   cutline_curve *curve);
