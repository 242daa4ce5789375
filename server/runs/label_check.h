/* Whether the labels of a run still make sense with a new batch in it. */
#pragma once

#include "api/batches/alignment.h"
#include "api/options/options.h"
#include "server/store/label_counts.h"

/* A batch that has been written to its run, in a transaction that can yet be rolled back. */
typedef struct pending_batch {
    run whole;       /* its totals include the batch */
    options *chosen; /* the batch's own, and those that the run keeps */
    table *batch;
    manifest manifest;
    alignment alignment;
    new_labels gains;
    bool new_options;
} pending_batch;

/* Refuses labels that contradict the run's columns, options or other labels. What only awaits more
 * batches, or an option that a report can be given, passes. It may spoil the batch's values. */
[[nodiscard]] bool run_labels_are_consistent(connection *db, const pending_batch *added);
