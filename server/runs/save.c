/* Writes a batch, then checks the run as it would be, and commits only if it could be read. */
#include "server/runs/save.h"

#include "server/runs/capacity.h"
#include "server/runs/label_check.h"
#include "server/runs/option_scope.h"
#include "server/store/blocks.h"
#include "server/store/view.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct saving {
    const run_store *store;
    submission *sent;
    pending_batch added;
    int64_t batch_id;
    manifest replaced; /* empty for a new batch */
} saving;

/* It starts with the batch's checksum, so the order of a run's batches follows their contents and
 * not their arrival. */
static bool draw_name(connection *db, saving *job)
{
    uint64_t high = (uint64_t)sql_integer(db, "SELECT random()", nullptr);
    uint32_t low = (uint32_t)sql_integer(db, "SELECT random()", nullptr);
    snprintf(job->sent->new_name, sizeof job->sent->new_name,
             "%08" PRIx32 "%016" PRIx64 "%08" PRIx32, job->added.manifest.header.crc, high, low);
    job->sent->batch_name = job->sent->new_name;
    return !db->failed;
}

/* Every batch lines up with every other, so any one of them stands for the run. */
static bool join_run(connection *db, pending_batch *added)
{
    run *whole = &added->whole;
    int64_t any =
        sql_integer(db, "SELECT id FROM batches WHERE run = ? LIMIT 1", VALUES(INTEGER(whole->id)));
    manifest other;
    bool done = run_read_manifest(db, whole, any, &other) &&
                align(db->ctx, &added->manifest, &other, &added->alignment) &&
                run_options_apply(db->ctx, whole->options, added->chosen, PROBLEM_BATCH_MISMATCH);
    manifest_free(db->ctx, &other);
    return done;
}

static bool keep_options(context *ctx, pending_batch *added)
{
    char *before = added->whole.options, *after = run_options_encode(ctx, added->chosen);
    added->new_options = !before || !after || strcmp(before, after) != 0;
    added->whole.options = after;
    context_free(ctx, before);
    return after;
}

/* Finds the batch that is replaced, or adds a row for a new one. */
static bool find_place(connection *db, saving *job)
{
    const run *whole = &job->added.whole;
    const sql_value *key = VALUES(INTEGER(whole->id), TEXT(job->sent->batch_name));
    job->batch_id = sql_integer(db, "SELECT id FROM batches WHERE run = ? AND name = ?", key);
    job->sent->replaced = job->batch_id != 0;
    if (job->sent->replaced)
        return run_read_manifest(db, whole, job->batch_id, &job->replaced);
    sql_run(db, "INSERT INTO batches (run, name) VALUES (?, ?)", key);
    job->batch_id = sqlite3_last_insert_rowid(db->handle);
    return !db->failed;
}

static void update_totals(saving *job)
{
    run *whole = &job->added.whole;
    const manifest *added = &job->added.manifest, *removed = &job->replaced;
    whole->batches += !job->sent->replaced;
    whole->rows += added->header.rows - removed->header.rows;
    whole->cases += added->header.cases - removed->header.cases;
    whole->bytes += manifest_stored_bytes(added) - manifest_stored_bytes(removed);
    whole->batch_checksums += batch_checksum(job->sent->batch_name, added);
    if (job->sent->replaced)
        whole->batch_checksums -= batch_checksum(job->sent->batch_name, removed);
}

static bool write_parts(connection *db, const saving *job)
{
    const manifest *described = &job->added.manifest;
    if (job->sent->replaced)
        sql_run(db, "DELETE FROM blocks WHERE batch = ?", VALUES(INTEGER(job->batch_id)));
    blocks_write(db, job->batch_id, PART_MANIFEST, described->bytes, described->length);
    for (role which = 0; which < ROLE_COUNT; which++)
        blocks_write(db, job->batch_id, part_of(which), view_of(job->added.batch, which).values,
                     manifest_part_bytes(described, which));
    return !db->failed;
}

static bool save(connection *db, void *argument)
{
    saving *job = argument;
    pending_batch *added = &job->added;
    run *whole = &added->whole;
    if (!run_find(db, whole) || !(whole->id ? join_run(db, added) : run_create(db, whole)) ||
        !keep_options(db->ctx, added) || !(job->sent->batch_name || draw_name(db, job)) ||
        !find_place(db, job))
        return false;
    update_totals(job);
    return store_within_quota(job->store, db, manifest_stored_bytes(&added->manifest),
                              manifest_stored_bytes(&job->replaced)) &&
           label_counts_replace(db, whole, &added->manifest, &job->replaced, &added->gains) &&
           run_is_readable(db, added, job->sent->memory_budget) && write_parts(db, job) &&
           run_labels_are_consistent(db, added) && run_update(db, whole);
}

bool save_batch(context *ctx, run_store *store, submission *sent)
{
    saving job = {
        store, sent,
        .added = {{.name = sent->run_name}, .chosen = sent->chosen, .batch = sent->batch}};
    pending_batch *added = &job.added;
    bool done = weights_are_storable(ctx, sent->batch) &&
                manifest_make(ctx, sent->batch, sent->chosen->drop_missing, &added->manifest) &&
                store_write(ctx, store, manifest_stored_bytes(&added->manifest), save, &job);
    sent->run_batches = added->whole.batches;
    sent->run_rows = added->whole.rows;
    run_free(ctx, &added->whole);
    manifest_free(ctx, &added->manifest);
    alignment_free(ctx, &added->alignment);
    manifest_free(ctx, &job.replaced);
    return done;
}
