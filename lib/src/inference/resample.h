/* Resamples of a tally, of each class's cases apart or else of whole clusters. The cuts keep their
 * order, so nothing is sorted again. */
#pragma once

#include "base/random.h"
#include "tally/tally.h"

/* The cases of one class, in units of cases that are alike, from the highest score down. */
typedef struct cl_stratum {
    size_t units;
    double cases;           /* in all */
    double effective_cases; /* Kish's */
    uint32_t *called;       /* for each cut, how many units it calls positive */
    double *size;           /* each unit's number of cases; nullptr where that is always 1 */
    double *weight;         /* of each of a unit's cases; nullptr for 1 */
    uint32_t *cluster;      /* of each unit, which is then a whole row; nullptr without clusters */
} cl_stratum;

typedef struct cl_population {
    const cl_tally *tally;
    cl_stratum stratum[2]; /* by label */
    size_t clusters;       /* 0 without them */
} cl_population;

typedef struct cl_resample {
    cl_tally tally;    /* has all the population's cuts, so those not drawn add no mass */
    int64_t *draws[2]; /* by label: how often each unit was drawn */
    int64_t *cluster_draws;
    double *mass_before;
} cl_resample;

/* `data` is read only if it has weights or clusters: otherwise the tally tells the cases. */
[[nodiscard]] bool cl_population_of(cl_arena *arena, const cutline_data *data,
                                    const cl_tally *tally, cl_population *population);

[[nodiscard]] bool cl_resample_room(cl_arena *arena, const cl_population *population,
                                    cl_resample *resample);
void cl_draw(const cl_population *population, cl_random *random, cl_resample *resample);

/* The confusion matrix of the cases that were not drawn. */
cl_cells cl_out_of_bag(const cl_population *population, const cl_resample *resample, size_t cut);
