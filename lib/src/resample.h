/* Stratified resamples of a tally. The cuts keep their order, so nothing is sorted again. */
#ifndef CL_RESAMPLE_H
#define CL_RESAMPLE_H

#include "distribution.h"
#include "tally.h"

/* The cases of one class, in units of cases that are alike. */
typedef struct cl_stratum {
    size_t units;
    double cases;   /* in all */
    uint32_t *cut;  /* of each unit */
    double *size;   /* its number of cases; NULL where each unit is one case */
    double *weight; /* of each of its cases; NULL for 1 */
} cl_stratum;

typedef struct cl_population {
    const cl_tally *tally;
    cl_stratum stratum[2]; /* by label */
} cl_population;

typedef struct cl_resample {
    cl_tally tally;   /* with a scale of 1 */
    double *draws[2]; /* by label: how often each unit was drawn */
} cl_resample;

/* `data` is read only if it has weights: otherwise the tally tells the cases. */
bool cl_population_of(cl_arena *arena, const cutline_data *data, const cl_tally *tally,
                      cl_population *population);

bool cl_resample_room(cl_arena *arena, const cl_population *population, cl_resample *resample);
void cl_draw(const cl_population *population, cl_random random, cl_resample *resample);

/* The calls on the cases that were not drawn, at a cut of the population's tally. */
cl_cells cl_out_of_bag(const cl_population *population, const cl_resample *resample, size_t cut);

#endif
