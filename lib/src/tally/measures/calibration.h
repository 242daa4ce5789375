/* How good a tally's scores are as probabilities. They are log-odds, or lie in [0, 1] but for
 * rounding, which is clamped away. */
#pragma once

#include "tally/tally.h"

#include <float.h>

typedef struct cl_losses {
    double log_loss, brier, ece;
} cl_losses;

/* Keeps a logarithm finite, as scikit-learn does. */
static inline cl_lanes cl_clip_probabilities(cl_lanes p)
{
    return cl_clamp_lanes(p, DBL_EPSILON, 1 - DBL_EPSILON);
}

/* `curve` may be nullptr. */
[[nodiscard]] bool cl_measure_calibration(cl_job *job, const cl_tally *tally, cl_losses *losses,
                                          cutline_calibration *curve);
