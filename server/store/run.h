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

/* Succeeds for a run that is not there, too. */
[[nodiscard]] bool run_find(connection *db, run *wanted);

/* Fills only `id` and `revision`, and so works on a damaged run. */
[[nodiscard]] bool run_find_revision(connection *db, run *wanted);

/* The runs whose names start with `prefix` and sort after `name`, with a column for each member of
 * a listed run, and last their options. */
sqlite3_stmt *runs_after(connection *db, const char *name, const char *prefix);

/* The names of all runs that have a `keep`, and perhaps of some others. */
sqlite3_stmt *runs_with_keep(connection *db);

/* Gives an empty run its id. */
[[nodiscard]] bool run_create(connection *db, run *added);

/* Writes the totals and options, under a new revision. */
[[nodiscard]] bool run_update(connection *db, const run *changed);

void run_free(context *ctx, run *found);

/* The problem for a run whose stored facts cannot be trusted. Returns false. */
bool run_damaged(context *ctx, const run *whole);
