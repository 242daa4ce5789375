/* The areas under a tally's ROC and PR curves. */
#pragma once

#include "tally/tally.h"

typedef struct cl_areas {
    double roc, pr, pr_trapezoid;
    double negative_pr; /* average precision of the negative class, ranked by ascending score */
} cl_areas;

/* `negative_pr` is NaN without `both_classes`. The areas are as if there were more errors at every
 * cut: `unseen.fp` lowers the positive class's precision, and `unseen.fn` the negative class's. */
[[nodiscard]] bool cl_measure_areas(cl_job *job, const cl_tally *tally, bool both_classes,
                                    cl_cells unseen, cl_areas *areas);
