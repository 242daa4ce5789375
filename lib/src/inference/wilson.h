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

/* Intervals in the job's results, all undefined. */
cutline_intervals *cl_new_intervals(cl_job *job);

/* For the share of `yes` in yes + no. */
cutline_interval cl_wilson(cl_sums yes, cl_sums no, double z);

/* Sets every proportion of an operating point. `scale` is NULL unless a prevalence was set. */
void cl_set_proportions(cutline_intervals *intervals, cl_confusion confusion, const cl_scale *scale,
                        double z);
