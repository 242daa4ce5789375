/* A run's batches in the store: their rows, manifests and columns. */
#pragma once

#include "api/batches/manifest.h"
#include "api/time/calendar.h"
#include "server/store/run.h"

/* A row of `batches`. Start with {.name = name}. */
typedef struct stored_batch {
    const char *name;
    int64_t id;       /* 0 if there is no such batch */
    int64_t revision; /* drawn at each write; 0 while the store is in format 1 */
    instant time;     /* of rows that have none of their own */
    time_range times; /* the least that holds all its rows */
    uint64_t rows;    /* as they are held; 0 for a batch of format 1 that is not in a batch_list */
} stored_batch;

/* All zero is empty. */
typedef struct batch_list {
    size_t count;
    stored_batch *items;
} batch_list;

/* Succeeds for a batch that is not there, too. */
[[nodiscard]] bool batch_find(connection *db, const run *whole, stored_batch *wanted);

/* Each fills a list, which is to be freed after a failure too. */

/* Those that may have rows in the range. Shorter names come first, so step-2 is before step-10. */
[[nodiscard]] bool batches_in_range(connection *db, const run *whole, time_range range,
                                    batch_list *found);

/* Those whose rows all lie before `end`. */
[[nodiscard]] bool batches_before(connection *db, const run *whole, instant end, batch_list *found);

/* Up to `most` whose names sort after `name`, byte by byte, and in that order. */
[[nodiscard]] bool batches_after(connection *db, const run *whole, const char *name, size_t most,
                                 batch_list *found);

void batch_list_free(context *ctx, batch_list *list);

/* The least range that holds all rows of a run that has any. */
[[nodiscard]] bool batches_extent(connection *db, const run *whole, time_range *extent);

/* Free the manifest, after a failure too. */
[[nodiscard]] bool batch_read_manifest(connection *db, const run *whole, const stored_batch *batch,
                                       manifest *read);

/* The manifest that stands for the run's columns, as all batches line up. It stays empty if there
 * is no batch. */
[[nodiscard]] bool batch_read_layout(connection *db, const run *whole, manifest *read);

/* False with no problem set, unless the connection has failed, if the column has another size. */
[[nodiscard]] bool batch_read_column(connection *db, const stored_batch *batch,
                                     const manifest *described, role which, void *cells);

/* Puts the table, which `described` was made from, in the place of the batch, or adds it. `place`
 * has its `time`, and gets the rest. */
[[nodiscard]] bool batch_write(connection *db, const run *whole, stored_batch *place,
                               const manifest *described, const table *rows);

[[nodiscard]] bool batch_erase(connection *db, const stored_batch *batch);

/* Ties a batch's name to its contents, so that damage cannot put another in its place. */
uint32_t batch_checksum(const char *name, const manifest *described);

/* Both change only the totals in `whole`. */
void run_count_in(run *whole, const char *batch_name, const manifest *described);
void run_count_out(run *whole, const char *batch_name, const manifest *described);
