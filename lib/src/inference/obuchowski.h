/* The variance of AUROC for rows in clusters (Obuchowski, 1997): DeLong's, with the placements'
 * deviations summed over each cluster before they are squared. */
#pragma once

#include "tally/tally.h"

typedef struct cl_cluster_spread {
    double variance; /* NaN unless each class is in more than one cluster */
    double widened;  /* DeLong's variance times the design effect */
    double cases[2]; /* by label: how many independent ones its rows are worth */
    double clusters; /* Kish's number of them, in the class that has rows in the fewest */
    bool single;     /* each cluster is one case */
} cl_cluster_spread;

/* Of an AUROC, or with `minus` of the difference between two. `deviations` is nullptr where AUROC
 * is undefined. */
[[nodiscard]] bool cl_spread_of_deviations(cl_job *job, const cutline_data *data,
                                           const double *deviations, const double *minus, double z,
                                           cl_cluster_spread *spread);

[[nodiscard]] bool cl_spread_of_tally(cl_job *job, const cutline_data *data, const cl_tally *tally,
                                      double z, cl_cluster_spread *spread);
