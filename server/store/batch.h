/* A run's batches in the store: their rows, manifests and columns. */
#pragma once

#include "api/batches/manifest.h"
#include "api/time/calendar.h"
#include "server/store/run.h"

/* Start with {.name = name}. */
typedef struct stored_batch {
    const char *name;
    int64_t id;        /* 0 if there is no such batch */
    instant time;      /* of rows that have none of their own; only batch_next reads it */
    manifest manifest; /* empty until it is read; manifest_free it, after a failure too */
} stored_batch;

/* Gives the batch its id. Succeeds for one that is not there, too. */
[[nodiscard]] bool batch_find(connection *db, const run *whole, stored_batch *wanted);

/* Gives the id of whichever batch is quickest to find. */
[[nodiscard]] bool batch_find_any(connection *db, const run *whole, stored_batch *found);

/* A query for batch_next. Shorter names come first, so that step-2 is before step-10. */
sqlite3_stmt *batches_in_order(connection *db, const run *whole);

/* False after the last. The name lasts until the next call. */
[[nodiscard]] bool batch_next(connection *db, sqlite3_stmt *query, stored_batch *next);

[[nodiscard]] bool batch_read_manifest(connection *db, const run *whole, stored_batch *batch);

/* Reads a column's cells into `cells`, and checks them against the manifest. */
[[nodiscard]] bool batch_read_column(connection *db, const run *whole, const stored_batch *batch,
                                     role which, void *cells);

/* Puts the table, which `described` was made from, in the place of the batch, or adds it. A
 * new batch takes the time of `place`, and one that is replaced only if `retimed`. */
[[nodiscard]] bool batch_write(connection *db, const run *whole, const stored_batch *place,
                               bool retimed, const manifest *described, const table *rows);

/* Ties a batch's name to its contents, so that damage cannot put another in its place. */
uint32_t batch_checksum(const char *name, const manifest *described);
