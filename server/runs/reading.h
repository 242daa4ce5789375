/* The one place where a run is read for a request: open it, see whether the answer is known by its
 * digest, and else load its rows into the evaluator. All of that is on one snapshot. */
#pragma once

#include "api/evaluator.h"
#include "server/runs/run_series.h"

/* Start with the members up to `whole.name`. Free it in any case, once the evaluator has finished.
 */
typedef struct run_reading {
    evaluator *job; /* has the request's options */
    const resources *resources;
    result_cache *cache;
    /* Of all that the numbers depend on but the run's own rows and the range of time. It is part
     * of every ETag and of every key in the cache. The caller starts it with the options. */
    digest inputs;
    run whole;

    run_source source;
    run_part part;                 /* what one report with `from` or `to` reads */
    struct run_reading *reference; /* of the run that the option names, or NULL */
} run_reading;

/* Finds the run, and gives the evaluator the options that it keeps. It reads no rows, and succeeds
 * for a run that is not there, too. */
[[nodiscard]] bool run_reading_open(connection *db, run_reading *self);

/* Stands for all the numbers that the evaluator will give. */
digest run_reading_digest(const run_reading *self);

/* Leaves only evaluator_finish to do. */
[[nodiscard]] bool run_reading_load(run_reading *self);

void run_reading_free(context *ctx, run_reading *self);
