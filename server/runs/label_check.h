/* Whether the labels of a run still make sense with a new batch in it. */
#pragma once

#include "api/options.h"
#include "server/runs/alignment.h"
#include "server/store/label_counts.h"

/* A batch that has been written to its run, in a transaction that can yet be rolled back. */
typedef struct arrival {
    run whole;       /* its totals include the batch */
    options *chosen; /* the batch's own, and those that the run keeps */
    table *batch;
    outline outline;
    alignment alignment;
    census_gains gains;
    bool new_options;
} arrival;

/* Refuses labels that contradict the run's columns, options or other labels. What only awaits more
 * batches, or an option that a report can be given, passes. It may spoil the batch's values. */
bool run_fits_labels(connection *db, const arrival *added);
