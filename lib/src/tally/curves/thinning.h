/* Choosing which points of a curve to keep, with a true bound on how far the others lie. */
#pragma once

#include "tally/tally.h"

typedef enum cl_path_kind : uint8_t { CL_ROC, CL_PR, CL_GAINS, CL_POLYLINE } cl_path_kind;

/* The points `first` to `last` of a curve. For a tally they are its cuts. */
typedef struct cl_path {
    cl_path_kind kind;
    size_t first, last;
    const double *across, *up;  /* a tally's fp and tp, or a polyline's x and y */
    const cl_tally *thresholds; /* nullptr for an averaged curve */
    double positives, negatives, per_positive, per_negative;
    double skew; /* what a negative weighs against a positive */
} cl_path;

typedef struct cl_kept_points {
    size_t count;
    const size_t *points; /* ascending; nullptr if all are kept */
    double max_error;
} cl_kept_points;

constexpr size_t CL_MAX_PATHS = 2;

/* Thins each of some paths that end at the same point. Each keeps `required` if it has it. */
[[nodiscard]] bool cl_thin(cl_arena *arena, const cl_path *paths, size_t count, size_t max_points,
                           size_t required, cl_kept_points *kept);
