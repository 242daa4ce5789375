/* The convex hull of the ROC curve: the only cuts that can cost least. */
#pragma once

#include "tally/tally.h"

/* The hull is a tally too, from the cut that calls nobody to the one that calls everybody. */
[[nodiscard]] bool cl_hull(cl_arena *arena, const cl_tally *tally, cl_tally *hull);

/* `deployable` adds the thresholds to put into production. */
[[nodiscard]] bool cl_cost_table(cl_job *job, const cl_tally *tally, const cl_tally *hull,
                                 bool deployable, cutline_cost_table *table);

/* The cost ratio at which two cuts cost the same, from what the later one adds; infinite where
 * that holds no positives. */
static inline double cl_break_even(const cl_tally *tally, cl_masses added)
{
    double positives = added.positive * tally->scale.positive;
    return positives > 0 ? added.negative * tally->scale.negative / positives : INFINITY;
}
