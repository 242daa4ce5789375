/* The areas under a tally's ROC and PR curves. */
#ifndef CL_AREAS_H
#define CL_AREAS_H

#include "tally.h"

typedef struct cl_areas {
    double roc, pr, pr_trapezoid;
    double negative_pr; /* average precision of the negative class, ranked by ascending score */
} cl_areas;

bool cl_measure_areas(cl_job *job, const cl_tally *tally, cl_areas *areas);

#endif
