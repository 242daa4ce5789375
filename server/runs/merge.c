/* Hands a run's batches to the merger, and checks them against the run's totals. */
#include "server/runs/merge.h"

#include "api/batches/merger.h"
#include "server/store/batch.h"

typedef struct batch_source {
    connection *db;
    const run *whole;
    const stored_batch *batch;
} batch_source;

static bool read_column(void *argument, role which, void *cells)
{
    const batch_source *source = argument;
    return batch_read_column(source->db, source->whole, source->batch, which, cells);
}

static bool append_batch(merger *joined, connection *db, const run *whole, stored_batch *batch)
{
    if (!batch_read_manifest(db, whole, batch))
        return false;
    joined->batch_time = batch->time;
    manifest_status status =
        merger_append(joined, &batch->manifest, read_column, &(batch_source){db, whole, batch});
    /* The batches lined up when they were stored. */
    bool mismatched = status == MANIFEST_FAILED && db->ctx->problem.kind == PROBLEM_BATCH_MISMATCH;
    if (status == MANIFEST_DAMAGED || mismatched)
        return run_damaged(db->ctx, whole);
    return status == MANIFEST_OK;
}

bool merge_run(connection *db, const run *whole, bool with_times, table *merged, bool *drop_missing)
{
    merger joined = {.ctx = db->ctx,
                     .merged = merged,
                     .most_rows = run_rows_held(whole),
                     .times = with_times ? MERGE_WITH_BATCH_TIME : MERGE_NO_TIMES};
    sqlite3_stmt *query = batches_in_order(db, whole);
    bool done = true;
    uint64_t batches = 0, checksums = 0;
    for (stored_batch batch; done && batch_next(db, query, &batch); batches++) {
        done = append_batch(&joined, db, whole, &batch);
        checksums += batch_checksum(batch.name, &batch.manifest);
        *drop_missing |= (batch.manifest.header.flags & MANIFEST_DROP_MISSING) != 0;
        manifest_free(db->ctx, &batch.manifest);
    }
    merger_free(&joined);
    bool complete = batches == whole->batches && checksums == whole->batch_checksums &&
                    table_rows_sent(merged) == whole->rows;
    return done && !db->failed && (complete || run_damaged(db->ctx, whole));
}
