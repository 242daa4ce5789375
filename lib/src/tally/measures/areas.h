/* The areas under a tally's ROC and PR curves. */
#pragma once

#include "tally/tally.h"

typedef struct cl_areas {
    double roc, pr, pr_trapezoid;
    double negative_pr; /* average precision of the negative class, ranked by ascending score */
} cl_areas;

/* A set of the areas that are NaN unless asked for. */
typedef unsigned cl_extra_areas;
constexpr cl_extra_areas CL_PR_TRAPEZOID = 1;
constexpr cl_extra_areas CL_NEGATIVE_PR = 2;

/* The areas are as if there were more errors at every cut: `unseen.fp` lowers the positive class's
 * precision, and `unseen.fn` the negative class's. */
[[nodiscard]] bool cl_measure_areas(cl_job *job, const cl_tally *tally, cl_extra_areas extras,
                                    cl_cells unseen, cl_areas *areas);
