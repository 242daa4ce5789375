/* Finding where many scores fall among a tally's cuts, in about constant time each. */
#ifndef CL_LOCATE_H
#define CL_LOCATE_H

#include "bins.h"
#include "tally.h"

typedef struct cl_locator {
    const double *threshold;
    cl_bins bins;
    uint32_t *cuts_above; /* for each bin, and one past the last */
} cl_locator;

/* The cuts whose thresholds are above a score, and those whose thresholds are at least that.
 * They differ where the tally has the score. */
typedef struct cl_place {
    uint32_t above, at_least;
} cl_place;

bool cl_locator_for(cl_arena *arena, const cl_tally *tally, cl_locator *locator);

/* Places up to CL_BATCH neighbouring scores of `data`. */
void cl_locate(const cl_locator *locator, const cutline_data *data, size_t first, size_t count,
               cl_place *places);

#endif
