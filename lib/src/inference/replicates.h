/* The bootstrap's frame: repeats any estimate on resamples, and reads percentiles off the results.
 * What a resample is, and what is estimated, is the caller's business. */
#pragma once

#include "base/job.h"
#include "base/random.h"

typedef struct cl_estimator {
    const void *argument;
    size_t statistics; /* how many values one resample gives */
    size_t scores;     /* about how many one resample visits */
    /* What one thread needs to draw resamples, taken from `arena`; nullptr on failure. */
    void *(*workspace)(const void *argument, cl_arena *arena);
    /* Draws a resample with `random`. `values` start as NaN, which means undefined. */
    void (*estimate)(const void *argument, void *workspace, cl_random random, double *values);
} cl_estimator;

typedef struct cl_replicates {
    size_t count, statistics;
    double *values;  /* count x statistics */
    double *ordered; /* room for one statistic */
} cl_replicates;

/* Resample i gets stream i of the options' seed, whichever thread draws it. */
[[nodiscard]] bool cl_replicate(cl_arena *arena, const cutline_options *options,
                                const cl_estimator *estimator, cl_replicates *replicates);

/* The lower percentile of one statistic and the upper of another, which may be the same. Each is a
 * value that occurred, or NaN if no resample defined it. */
cutline_interval cl_percentiles(const cl_replicates *replicates, double confidence, size_t for_low,
                                size_t for_high);

/* Over the resamples that defined it. */
double cl_replicate_sum(const cl_replicates *replicates, size_t statistic);

typedef struct cl_moments {
    double count; /* of the resamples with a finite value */
    double mean, variance;
} cl_moments;

constexpr size_t CL_NOTHING = SIZE_MAX;

/* Of one statistic minus another, or minus CL_NOTHING. */
cl_moments cl_replicate_moments(const cl_replicates *replicates, size_t statistic, size_t minus);

typedef struct cl_error_estimate {
    double size;    /* NaN where there are too few resamples or units to tell */
    double freedom; /* its degrees of freedom, for Student's t */
} cl_error_estimate;

/* The standard error, from resamples of so many cases or clusters. */
cl_error_estimate cl_standard_error(cl_moments resampled, double units);
