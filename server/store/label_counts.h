/* Which labels a run has, and in how many batches. It lets a new batch be checked against the run
 * without reading the others, and lets a label leave with the last batch that had it. */
#pragma once

#include "server/store/run.h"

/* Where a batch has brought a label that the run did not have. */
typedef struct census_gains {
    bool labels[ROLE_COUNT];
    bool classes;
} census_gains;

/* Counts `added` in place of `removed`, which may be empty. */
bool census_replace(connection *db, const run *whole, const outline *added, const outline *removed,
                    census_gains *gains);

/* Adds the run's classes, as an outline lists them, to the set. */
bool census_classes(connection *db, const run *whole, label_set *classes);

/* The distinct labels of a column's part, or for PART_OUTLINE the classes. */
size_t census_count(connection *db, const run *whole, int part);
