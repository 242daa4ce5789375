/* The variance of AUROC (DeLong, DeLong and Clarke-Pearson, 1988). A row's placement is the share
 * of the other class that it is ranked rightly against, ties counting half. AUROC is the mean
 * placement of either class, and its variance follows from theirs. */
#pragma once

#include "tally/tally.h"

/* Each row's placement minus `auroc`. */
[[nodiscard]] double *cl_deviations(cl_arena *arena, const cutline_data *data,
                                    const cl_tally *tally, double auroc);

/* The variance of an AUROC, or with `minus` of the difference between two on the same rows.
 * NaN unless each class has more than one case. */
double cl_variance_of_deviations(const cutline_data *data, const double *deviations,
                                 const double *minus);

[[nodiscard]] bool cl_auroc_variance(cl_job *job, const cutline_data *data, const cl_tally *tally,
                                     double auroc, double *variance);

/* Within [least, 1]; undefined where there is no variance. */
cutline_interval cl_normal_interval(double estimate, double variance, double z, double least);

/* The normal interval of the AUROC's log odds, which follows its skew. */
cutline_interval cl_logit_interval(double auroc, double variance, double z);

/* An interval for an AUROC that keeps its level near 0 and 1, and with few `cases` in the smaller
 * class. Undefined where the variance is. */
cutline_interval cl_auroc_interval(double auroc, double variance, double cases, double z);
