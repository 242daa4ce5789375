/* The one SQLite file that holds all runs: making it, checking it, and transactions on it. */
#pragma once

#include "server/store/sql.h"

typedef struct run_store run_store;

/* Touches no file. A NULL `folder` means the user's state folder. NULL if memory is short. */
run_store *run_store_open(const char *folder, uint64_t max_bytes);

/* NULL is allowed. */
void run_store_close(run_store *store);

/* What is done in one transaction. If it fails, it has filled the problem. */
typedef bool transaction(connection *db, void *argument);

/* Each holds two descriptors, and memory that no budget counts. Further ones wait their turn. */
constexpr unsigned MAX_READERS = 32;

/* On one snapshot, beside the writer and other readers. While there is no store, it succeeds
 * without calling `work`. */
[[nodiscard]] bool store_read(context *ctx, run_store *store, transaction *work, void *argument);

/* The same for a look at a few rows, which borrows the writer's connection if that is idle. */
[[nodiscard]] bool store_glance(context *ctx, run_store *store, transaction *work, void *argument);

/* One at a time, never waiting for a reader, and durable on return. Makes the store if there is
 * none, and refuses at once if the disk cannot take `bytes` more. A request that is cancelled
 * meanwhile changes nothing. */
[[nodiscard]] bool store_write(context *ctx, run_store *store, uint64_t bytes, transaction *work,
                               void *argument);

/* Deletes a run, even on a full disk, if `allows` succeeds. That only reads, and may be called
 * twice. While there is no store, it succeeds without calling it. */
[[nodiscard]] bool store_delete_run(context *ctx, run_store *store, const char *name,
                                    transaction *allows, void *argument);

/* A write that only takes data away, and hands the space back. On a full disk it is tried again
 * with the reserve. While there is no store, it succeeds without calling `work`. */
[[nodiscard]] bool store_remove(context *ctx, run_store *store, transaction *work, void *argument);

/* NULL if no folder is known. */
const char *store_file_path(const run_store *store);

/* In a write: whether the quota lets `added` bytes take the place of `removed` ones. */
[[nodiscard]] bool store_within_quota(const run_store *store, connection *db, uint64_t added,
                                      uint64_t removed);
