/* Whether one of two models gets more cases right than the other. */
#pragma once

#include "base/job.h"

/* Under clusters, each is divided by the design effect. */
typedef struct cl_discordance {
    double only_a, only_b; /* the cases that just one model gets right */
    double cases;
} cl_discordance;

constexpr int CL_ANY_LABEL = -1;

/* Over the rows that have `label`, in data without weights. NaN if the job fails. */
cl_discordance cl_count_discordance(cl_job *job, const cutline_data *data, const bool *a_right,
                                    const bool *b_right, int label, double z);

/* Exact and two-sided. */
double cl_mcnemar_p_value(cl_discordance counted);

/* For a's share of right cases minus b's. */
cutline_interval cl_discordance_interval(cl_discordance counted, double z);
