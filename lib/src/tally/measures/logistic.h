/* Logistic regressions of the labels on the scores' log-odds (Cox, 1958). */
#pragma once

#include "tally/tally.h"

static inline cutline_calibration_fit cl_no_calibration_fit()
{
    return (cutline_calibration_fit){NAN, NAN, NAN, NAN, NAN};
}

/* Sets the slope and the intercept, where they are finite. The scores are probabilities, which are
 * clipped as for log loss, or their log-odds. */
[[nodiscard]] bool cl_fit_logistic(cl_job *job, const cl_tally *tally,
                                   cutline_calibration_fit *fit);
