/* All that is said of one class against the rest: a binary report, or a class of a larger one. */
#pragma once

#include "tally/confusion.h"
#include "tally/measures/areas.h"
#include "tally/measures/calibration.h"
#include "tasks/report.h"

typedef struct cl_problem {
    const cutline_data *rows;      /* binary */
    cl_tally *tally;               /* nullptr unless cl_needs_tally; gets the prevalence's scale */
    const cl_confusion *confusion; /* where they are already counted; else nullptr */
    const cutline_recommendation *reference; /* the cut of `at_reference`, or nullptr */
    bool standalone; /* a binary report, which also tells of its negative class */
} cl_problem;

typedef struct cl_assessment {
    cutline_class positive;
    double negatives;
    cl_areas areas;
    cl_losses losses;
    cutline_point at_reference;
    const cutline_intervals *negative_intervals;
} cl_assessment;

/* `settings` holds this class's cost ratio and threshold; a fitted one is NaN until it is known. */
bool cl_assess(cl_job *job, const cl_settings *settings, const cl_problem *problem,
               cl_assessment *result);
