/* Stores one batch in a run, whole or not at all. */
#pragma once

#include "api/options/options.h"
#include "server/runs/precondition.h"
#include "server/runs/removal.h"
#include "server/store/database.h"

typedef struct submission {
    const char *run_name;
    const char *batch_name; /* NULL is replaced by `new_name` */
    table *batch;           /* its values are spoilt */
    options *chosen;        /* gains those that the run keeps */
    preconditions preconditions;

    /* Filled on success. */
    char new_name[ID_LENGTH + 1];
    bool replaced;
    removed_amount expired;
    uint64_t run_batches, run_rows;
} submission;

[[nodiscard]] bool save_batch(context *ctx, run_store *store, submission *sent);
