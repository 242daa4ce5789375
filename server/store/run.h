/* A run's own row in the store. */
#pragma once

#include "server/store/sql.h"

constexpr size_t ID_LENGTH = 32;

/* Start with {.name = name}. */
typedef struct run {
    const char *name;
    int64_t id;                   /* 0 if there is no such run */
    char revision[ID_LENGTH + 1]; /* drawn anew at each change, so no two states share one */
    uint64_t batches, rows, cases, bytes;
    uint64_t batch_checksums; /* the sum of its batches' */
    char *options;            /* those kept with it, as a JSON object */
} run;

/* At least as many rows as the store holds of it. That is below `rows`, which counts those sent,
 * only where batches are condensed, as no row takes less than two codes. */
static inline uint64_t run_rows_held(const run *whole)
{
    uint64_t most = whole->bytes / (2 * sizeof(cutline_label));
    return whole->rows < most ? whole->rows : most;
}

/* Succeeds for a run that is not there, too. */
[[nodiscard]] bool run_find(connection *db, run *wanted);

/* Fills only `id` and `revision`, and so works on a damaged run. */
[[nodiscard]] bool run_find_revision(connection *db, run *wanted);

/* The runs whose names sort after `name`, with a column for each member of a listed run. */
sqlite3_stmt *runs_after(connection *db, const char *name);

/* Gives an empty run its id. */
[[nodiscard]] bool run_create(connection *db, run *added);

/* Writes the totals and options, under a new revision. */
[[nodiscard]] bool run_update(connection *db, const run *changed);

void run_free(context *ctx, run *found);

/* The problem for a run whose stored facts cannot be trusted. Returns false. */
bool run_damaged(context *ctx, const run *whole);
