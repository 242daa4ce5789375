/* Curves and tables held against every cut. */
#pragma once

#include "definitions.h"

cutline_curve whole_roc(cuts all);
cutline_curve whole_pr(cuts all);

/* `kept` must be points of `whole`, in order, with both ends and a true `max_error`. */
void check_thinning(const cutline_curve *kept, cutline_curve whole, size_t max_points);

/* The ROC and PR curves, which must keep the recommended point, and the cost table. */
void check_curves(const cutline_curves *actual, const cutline_recommendation *recommended, cuts all,
                  size_t max_points);

/* Returns the expected calibration error. */
double check_calibration(const cutline_calibration *actual, samples rows);
