/* Joins batches into one table, as if all their rows had come in one body. Stored runs, packed
 * bodies and accumulators all merge through it. */
#pragma once

#include "api/batches/manifest.h"

/* Start with the first three members. Free `merged` after a failure, too. */
typedef struct merger {
    context *ctx;
    table *merged;      /* its `rows` are those appended so far */
    size_t most_rows;   /* of all the batches, as they are held */
    manifest first;     /* gives the columns their names and order */
    dictionary ignored; /* the names in merged->ignored */
    size_t ignored_capacity;
} merger;

/* Copies the cells of one of a batch's columns, as its manifest describes them. */
typedef bool column_source(void *argument, role which, void *cells);

/* A batch that does not line up with the first is MANIFEST_FAILED, with PROBLEM_BATCH_MISMATCH. */
[[nodiscard]] manifest_status merger_append(merger *self, const manifest *batch,
                                            column_source *read, void *argument);

void merger_free(merger *self);
