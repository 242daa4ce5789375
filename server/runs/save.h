/* Stores one batch in a run, whole or not at all. */
#pragma once

#include "api/options/options.h"
#include "server/runs/precondition.h"
#include "server/store/database.h"

typedef struct submission {
    const char *run_name;
    const char *batch_name; /* NULL is replaced by `new_name` */
    table *batch;           /* its values are spoilt */
    options *chosen;        /* gains those that the run keeps */
    uint64_t memory_budget; /* of the request that will read the run */
    preconditions preconditions;

    /* Filled on success. */
    char new_name[ID_LENGTH + 1];
    bool replaced;
    uint64_t run_batches, run_rows;
} submission;

[[nodiscard]] bool save_batch(context *ctx, run_store *store, submission *sent);
