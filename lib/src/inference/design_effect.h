/* How much less rows in clusters tell than as many independent ones. */
#pragma once

#include "base/distribution.h"

#include <math.h>

/* The factor on a variance of independent rows (Korn and Graubard, 1998). `seen` is the factor that
 * the clusters show, or NaN if the rows do not vary. Doubt about it raises it no further than
 * `cluster_size`, where a cluster's rows are all alike. */
static inline double cl_design_effect(double seen, double cluster_size, double clusters, double z)
{
    if (clusters < 2) /* they cannot show how they vary */
        return fmax(1, fmax(seen, cluster_size));
    /* An estimate from few clusters runs low, and calls for Student's t in place of z. */
    const double doubt = cl_two_sided_t(z, clusters - 1) / z;
    return fmax(1,
                fmin(seen * doubt * doubt * clusters / (clusters - 1), fmax(seen, cluster_size)));
}
