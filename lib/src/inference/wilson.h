/* Wilson's score intervals for proportions. */
#pragma once

#include "base/rows.h"
#include "tally/confusion.h"
#include "tally/tally.h"

/* Kish's effective number of cases. */
static inline double cl_effective_cases(cl_sums sums)
{
    return sums.squares > 0 ? sums.mass * sums.mass / sums.squares : 0;
}

/* For the share of `yes` in yes + no. */
cutline_interval cl_wilson(cl_sums yes, cl_sums no, double z);

/* Sets every proportion of an operating point. `scale` is nullptr unless a prevalence was set. */
void cl_set_proportions(cutline_intervals *intervals, cl_confusion confusion, const cl_scale *scale,
                        double z);
