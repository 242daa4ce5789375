/* Writes a batch, then checks the run as it would be, and commits only if its batches fit together.
 */
#include "server/runs/save.h"

#include "api/batches/condense.h"
#include "server/runs/capacity.h"
#include "server/runs/label_check.h"
#include "server/runs/option_scope.h"
#include "server/runs/removal.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct saving {
    const run_store *store;
    submission *sent;
    pending_batch added;
    stored_batch place; /* has no id if the batch is new */
    manifest replaced;  /* and then this is empty */
} saving;

static bool describe(context *ctx, pending_batch *added)
{
    const manifest_setup setup = {.drop_missing = added->chosen->drop_missing,
                                  .chosen = added->chosen};
    manifest_free(ctx, &added->manifest);
    return manifest_make(ctx, added->batch, setup, &added->manifest);
}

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
    job->place.name = sent->batch_name;
    if (!run_find(db, whole) || !batch_find(db, whole, &job->place))
        return false;
    sent->replaced = job->place.id;
    return preconditions_hold(db->ctx, sent->preconditions, whole, target,
                              target ? sent->replaced : whole->id != 0) &&
           (!sent->replaced || batch_read_manifest(db, whole, &job->place, &job->replaced));
}

/* The run's options may show that some predictions are on rows that do not count. */
static bool join_run(connection *db, pending_batch *added)
{
    context *ctx = db->ctx;
    const run *whole = &added->whole;
    options *chosen = added->chosen;
    const bool knew_ignored = options_has(chosen, OPTION_IGNORE_LABEL);
    manifest layout = {};
    const bool done = batch_read_layout(db, whole, &layout) &&
                      (!layout.bytes || align(ctx, &added->manifest, &layout, &added->alignment)) &&
                      run_options_apply(ctx, whole->options, chosen, PROBLEM_BATCH_MISMATCH) &&
                      (options_has(chosen, OPTION_KEEP) ||
                       run_options_keep(ctx, whole->options, &chosen->keep)) &&
                      (knew_ignored == options_has(chosen, OPTION_IGNORE_LABEL) ||
                       added->batch->predictions.width == 0 || describe(ctx, added));
    manifest_free(ctx, &layout);
    return done;
}

static bool keep_options(context *ctx, pending_batch *added)
{
    char *before = added->whole.options, *after = run_options_encode(ctx, added->chosen);
    added->new_options = !before || !after || run_options_differ(before, after);
    added->whole.options = after;
    context_free(ctx, before);
    return after;
}

/* Batches expire first, so that their room and their labels are free for the new one. */
static bool save(connection *db, void *argument)
{
    saving *job = argument;
    submission *sent = job->sent;
    pending_batch *added = &job->added;
    const options *chosen = added->chosen;
    run *whole = &added->whole;
    if (!find_target(db, job) || !(whole->id ? join_run(db, added) : run_create(db, whole)) ||
        !keep_options(db->ctx, added) ||
        !remove_batches_before(db, whole, expiry_at(chosen->now, chosen->keep), job->place.id,
                               &sent->expired))
        return false;
    run_count_in(whole, sent->batch_name, &added->manifest);
    if (sent->replaced)
        run_count_out(whole, sent->batch_name, &job->replaced);
    if (options_has(chosen, OPTION_TIME))
        job->place.time = moment_at(chosen->time, chosen->now);
    else if (!sent->replaced)
        job->place.time = chosen->now;
    return store_within_quota(job->store, db, manifest_stored_bytes(&added->manifest),
                              manifest_stored_bytes(&job->replaced)) &&
           label_counts_replace(db, whole, &added->manifest, &job->replaced, &added->gains) &&
           run_is_countable(db, added) &&
           batch_write(db, whole, &job->place, &added->manifest, added->batch) &&
           run_labels_are_consistent(db, added) && run_update(db, whole);
}

bool save_batch(context *ctx, run_store *store, submission *sent)
{
    saving job = {
        store, sent,
        .added = {{.name = sent->run_name}, .chosen = sent->chosen, .batch = sent->batch}};
    pending_batch *added = &job.added;
    bool done = weights_are_storable(ctx, sent->batch) && table_condense(ctx, sent->batch) &&
                describe(ctx, added) &&
                store_write(ctx, store, manifest_stored_bytes(&added->manifest), save, &job);
    sent->run_batches = added->whole.batches;
    sent->run_rows = added->whole.rows;
    run_free(ctx, &added->whole);
    manifest_free(ctx, &added->manifest);
    alignment_free(ctx, &added->alignment);
    manifest_free(ctx, &job.replaced);
    return done;
}
