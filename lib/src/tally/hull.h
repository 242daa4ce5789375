/* The convex hull of the ROC curve: the only cuts that can cost least. */
#pragma once

#include "tally/tally.h"

/* The hull is a tally too, from the cut that calls nobody to the one that calls everybody. */
bool cl_hull(cl_arena *arena, const cl_tally *tally, cl_tally *hull);

bool cl_cost_table(cl_job *job, const cl_tally *hull, cutline_cost_table *table);

/* The cost ratio at which two cuts cost the same; infinite where the later one finds no more. */
static inline double cl_break_even(const cl_tally *tally, size_t earlier, size_t later)
{
    double hits = (tally->tp[later] - tally->tp[earlier]) * tally->scale.positive;
    double alarms = (tally->fp[later] - tally->fp[earlier]) * tally->scale.negative;
    return hits > 0 ? alarms / hits : INFINITY;
}
