/* Writes a batch, then checks the run as it would be, and commits only if it could be read. */
#include "server/runs/save.h"

#include "api/batches/condense.h"
#include "server/runs/capacity.h"
#include "server/runs/label_check.h"
#include "server/runs/option_scope.h"
#include "server/store/batch.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct saving {
    const run_store *store;
    submission *sent;
    pending_batch added;
    stored_batch replaced; /* has no id, and an empty manifest, if the batch is new */
} saving;

/* It starts with the batch's checksum, so the order of a run's batches follows their contents and
 * not their arrival. */
static void draw_name(submission *sent, const manifest *described)
{
    uint32_t drawn[3];
    sqlite3_randomness(sizeof drawn, drawn);
    snprintf(sent->new_name, sizeof sent->new_name,
             "%08" PRIx32 "%08" PRIx32 "%08" PRIx32 "%08" PRIx32, described->header.crc, drawn[0],
             drawn[1], drawn[2]);
    sent->batch_name = sent->new_name;
}

/* Finds the run and the batch that is replaced, if they exist, and checks the preconditions. */
static bool find_target(connection *db, saving *job)
{
    submission *sent = job->sent;
    run *whole = &job->added.whole;
    const char *target = sent->batch_name;
    if (!target)
        draw_name(sent, &job->added.manifest);
    job->replaced.name = sent->batch_name;
    if (!run_find(db, whole) || !batch_find(db, whole, &job->replaced))
        return false;
    sent->replaced = job->replaced.id;
    return preconditions_hold(db->ctx, sent->preconditions, whole, target,
                              target ? sent->replaced : whole->id != 0) &&
           (!sent->replaced || batch_read_manifest(db, whole, &job->replaced));
}

/* Every batch lines up with every other, so any one of them stands for the run. */
static bool join_run(connection *db, pending_batch *added)
{
    run *whole = &added->whole;
    stored_batch other = {};
    bool done = batch_find_any(db, whole, &other) && batch_read_manifest(db, whole, &other) &&
                align(db->ctx, &added->manifest, &other.manifest, &added->alignment) &&
                run_options_apply(db->ctx, whole->options, added->chosen, PROBLEM_BATCH_MISMATCH);
    manifest_free(db->ctx, &other.manifest);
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

static void update_totals(saving *job)
{
    run *whole = &job->added.whole;
    const manifest *added = &job->added.manifest, *removed = &job->replaced.manifest;
    whole->batches += !job->sent->replaced;
    whole->rows += manifest_rows_sent(added) - manifest_rows_sent(removed);
    whole->cases += added->header.cases - removed->header.cases;
    whole->bytes += manifest_stored_bytes(added) - manifest_stored_bytes(removed);
    whole->batch_checksums += batch_checksum(job->sent->batch_name, added);
    if (job->sent->replaced)
        whole->batch_checksums -= batch_checksum(job->sent->batch_name, removed);
}

static bool save(connection *db, void *argument)
{
    saving *job = argument;
    pending_batch *added = &job->added;
    const manifest *removed = &job->replaced.manifest;
    run *whole = &added->whole;
    if (!find_target(db, job) || !(whole->id ? join_run(db, added) : run_create(db, whole)) ||
        !keep_options(db->ctx, added))
        return false;
    update_totals(job);
    const bool retimed = options_has(added->chosen, OPTION_TIME);
    job->replaced.time =
        retimed ? moment_at(added->chosen->time, added->chosen->now) : added->chosen->now;
    return store_within_quota(job->store, db, manifest_stored_bytes(&added->manifest),
                              manifest_stored_bytes(removed)) &&
           label_counts_replace(db, whole, &added->manifest, removed, &added->gains) &&
           run_is_readable(db, added, job->sent->memory_budget) &&
           batch_write(db, whole, &job->replaced, retimed, &added->manifest, added->batch) &&
           run_labels_are_consistent(db, added) && run_update(db, whole);
}

bool save_batch(context *ctx, run_store *store, submission *sent)
{
    saving job = {
        store, sent,
        .added = {{.name = sent->run_name}, .chosen = sent->chosen, .batch = sent->batch}};
    pending_batch *added = &job.added;
    manifest_setup setup = {.drop_missing = sent->chosen->drop_missing};
    bool done = weights_are_storable(ctx, sent->batch) && table_condense(ctx, sent->batch) &&
                manifest_make(ctx, sent->batch, setup, &added->manifest) &&
                store_write(ctx, store, manifest_stored_bytes(&added->manifest), save, &job);
    sent->run_batches = added->whole.batches;
    sent->run_rows = added->whole.rows;
    run_free(ctx, &added->whole);
    manifest_free(ctx, &added->manifest);
    alignment_free(ctx, &added->alignment);
    manifest_free(ctx, &job.replaced.manifest);
    return done;
}
