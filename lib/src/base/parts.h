/* Sets of a report's parts. */
#pragma once

#include <cutline/cutline.h>

constexpr cutline_parts CL_CURVE_PARTS =
    CUTLINE_PART(ROC_CURVE) | CUTLINE_PART(PR_CURVE) | CUTLINE_PART(COST_CURVE) |
    CUTLINE_PART(CALIBRATION_CURVE) | CUTLINE_PART(GAINS_CURVE) | CUTLINE_PART(HISTOGRAM) |
    CUTLINE_PART(NET_BENEFIT_CURVE) | CUTLINE_PART(ISOTONIC_CURVE) | CUTLINE_PART(COST_THRESHOLDS);
constexpr cutline_parts CL_RESAMPLED_PARTS =
    CUTLINE_PART(BOOTSTRAP) | CUTLINE_PART(AVERAGE_INTERVALS);
constexpr cutline_parts CL_INTERVAL_PARTS = CL_RESAMPLED_PARTS | CUTLINE_PART(INTERVALS);

/* Those that do not read the scores in order, and so apply to predictions too. */
constexpr cutline_parts CL_UNRANKED_PARTS = CUTLINE_PART(METRICS) | CUTLINE_PART(KAPPA_QUADRATIC) |
                                            CUTLINE_PART(CLASSES) | CUTLINE_PART(GROUPS) |
                                            CL_INTERVAL_PARTS;

#define CL_WANTS(options, name) (((options)->parts & CUTLINE_PART(name)) != 0)

cutline_parts cl_default_parts();

/* The wanted parts with those that they need, less those that the options or the lack of scores
 * rule out. */
cutline_parts cl_parts_to_compute(const cutline_options *options, bool scored);
