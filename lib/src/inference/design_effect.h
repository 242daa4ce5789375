/* How much less rows in clusters tell than as many independent ones. */
#pragma once

#include "base/distribution.h"

#include <math.h>

/* A variance that is estimated from few clusters runs low, and is uncertain. An interval makes up
 * for both by reaching this many standard errors, in place of z. */
static inline double cl_reach_for_clusters(double clusters, double z)
{
    clusters = fmax(clusters, 2);
    return cl_two_sided_t(z, clusters - 1) * sqrt(clusters / (clusters - 1));
}

/* The factor on a variance of independent rows (Korn and Graubard, 1998). `seen` is the factor that
 * the clusters show, or NaN if the rows do not vary. Doubt about it raises it no further than
 * `cluster_size`, where a cluster's rows are all alike. */
static inline double cl_design_effect(double seen, double cluster_size, double clusters, double z)
{
    if (clusters < 2) /* they cannot show how they vary */
        return fmax(1, fmax(seen, cluster_size));
    const double doubt = cl_reach_for_clusters(clusters, z) / z;
    return fmax(1, fmin(seen * doubt * doubt, fmax(seen, cluster_size)));
}
