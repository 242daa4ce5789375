/* Drawing with replacement. */
#pragma once

#include "base/job.h"
#include "base/random.h"

/* Units of cases that are alike. */
typedef struct cl_urn {
    size_t units;
    double cases;       /* in all */
    const double *size; /* each unit's number of cases, above 0; nullptr where that is always 1 */
} cl_urn;

/* Draws as many cases as there are, and counts the draws of each unit. */
void cl_draw_units(cl_urn urn, cl_random *random, int64_t *draws);

/* A batch's cases, or its clusters where it has them, whatever their class. */
typedef struct cl_row_urn {
    const cutline_data *data;
    cl_urn urn;
    const uint32_t *unit;   /* by row; nullptr where each is its own */
    double effective_units; /* Kish's number of cases or clusters */
} cl_row_urn;

[[nodiscard]] bool cl_row_urn_of(cl_arena *arena, const cutline_data *data, cl_row_urn *rows);

/* Sets each row's number of cases in a resample. `draws` is room for the units. */
void cl_draw_rows(const cl_row_urn *rows, cl_random random, int64_t *draws, double *counts);
