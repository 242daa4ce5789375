/* Which labels a run has, and in how many batches. It lets a new batch be checked against the run
 * without reading the others, and lets a label leave with the last batch that had it. */
#pragma once

#include "api/batches/manifest.h"
#include "server/store/run.h"

/* Where a batch has brought a label that the run did not have. */
typedef struct new_labels {
    bool in_column[ROLE_COUNT];
    bool classes;
} new_labels;

/* Counts `added` in place of `removed`, which may be empty. */
[[nodiscard]] bool label_counts_replace(connection *db, const run *whole, const manifest *added,
                                        const manifest *removed, new_labels *gains);

/* Adds the run's classes, as a manifest lists them, to the set. */
[[nodiscard]] bool label_counts_classes(connection *db, const run *whole, label_set *classes);

/* The same for the distinct values of a column. */
[[nodiscard]] bool label_counts_list(connection *db, const run *whole, role which,
                                     label_set *levels);

/* How many of those there are. */
size_t label_counts_levels(connection *db, const run *whole, role which);
