/* Some or all of a run's batches as one table. */
#pragma once

#include "api/options/options.h"
#include "server/store/batch.h"

#include <pthread.h>

/* What every table of one run is read from. Start with the first two members. Several threads may
 * merge from it at once, each with a context of its own. */
typedef struct run_source {
    connection *db;
    const run *whole;
    pthread_mutex_t *turn; /* held while `db` is used; NULL while one thread merges */
    /* What a table of a part must know of the whole, to mean the same as any other. */
    manifest layout;
    wider_labels labels;
} run_source;

/* Must come before a part of the run is merged. It may settle the `task` in `chosen`. */
[[nodiscard]] bool run_source_survey(run_source *source, options *chosen);
void run_source_free(context *ctx, run_source *source);

constexpr time_range ALL_TIME = {START_OF_TIME, END_OF_TIME + 1};

typedef struct run_part {
    batch_list batches;
    time_range range; /* rows outside it are left out */
    bool with_times;  /* gives every row a time */
    bool with_ids;    /* only where no row is left out */
} run_part;

/* Both fill the empty `merged` as if its rows had come in one body. Free it after a failure, too.
 * They set `drop_missing` if a batch was read with missing=drop. A part may have no rows. */
[[nodiscard]] bool merge_part(context *ctx, const run_source *source, const run_part *part,
                              table *merged, bool *drop_missing);
[[nodiscard]] bool merge_run(connection *db, const run *whole, bool with_ids, table *merged,
                             bool *drop_missing);
