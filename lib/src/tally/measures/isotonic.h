/* The isotonic regression of the labels on the scores. Each edge of the ROC hull is one of its
 * steps (Fawcett and Niculescu-Mizil, 2007), so it takes no pass of its own. */
#pragma once

#include "tally/tally.h"

[[nodiscard]] bool cl_isotonic_curve(cl_job *job, const cl_tally *tally, const cl_tally *hull,
                                     size_t max_points, cutline_isotonic *curve);

/* Sets miscalibration, discrimination and uncertainty (Dimitriadis, Gneiting and Jordan, 2021). */
void cl_split_brier(const cl_tally *hull, double brier, cutline_calibration_fit *fit);
