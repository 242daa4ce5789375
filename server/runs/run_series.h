/* The series of a stored run, which is read a stretch at a time. */
#pragma once

#include "api/series/series.h"
#include "server/resources/result_cache.h"
#include "server/resources/runtime.h"
#include "server/runs/merge.h"

typedef struct series_setup {
    const run_source *source; /* which has been surveyed */
    const resources *resources;
    result_cache *cache;
    digest inputs; /* of all that a step's numbers depend on, but for its range and the source */
} series_setup;

/* Gives the steps of a series that has begun their numbers. */
[[nodiscard]] bool run_series_evaluate(series_maker *maker, series_setup setup);
