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

/* For each two cells, in the order tn, fp, fn, tp: the sum over clusters of the product of their
 * masses. */
typedef struct cl_cell_products {
    double of[4][4];
} cl_cell_products;

/* For binary rows with clusters, and a `cutoff` as for cl_count_confusion. */
[[nodiscard]] bool cl_count_cell_products(cl_job *job, const cutline_data *data, double cutoff,
                                          cl_cell_products *products);

/* Wilson's formula, where `reach` is that of the normal interval. */
cutline_interval cl_score_interval(double share, double reach, double cases, double z);

/* For the share of `yes` in yes + no. */
cutline_interval cl_wilson(cl_sums yes, cl_sums no, double z);

/* For the share of rows in clusters that are marked 1 and not 0. CUTLINE_NO_LABEL skips a row. */
[[nodiscard]] bool cl_clustered_wilson(cl_job *job, const cutline_data *data,
                                       const cutline_label *marks, double z,
                                       cutline_interval *interval);

/* Sets every proportion of an operating point. `scale` is nullptr unless a prevalence was set, and
 * `products` unless there are clusters. */
void cl_set_proportions(cutline_intervals *intervals, cl_confusion confusion,
                        const cl_cell_products *products, const cl_scale *scale, double z);

/* The same products, seen from the negative class. */
cl_cell_products cl_mirrored_products(const cl_cell_products *products);

/* Kish's number of clusters, in the class that has the fewest. */
double cl_clusters_in_smaller_class(cl_cells mass, const cl_cell_products *products);
