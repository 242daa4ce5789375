/* Hands a run's batches to the merger, and checks them against their checksums. */
#include "server/runs/merge.h"

#include "api/batches/merger.h"
#include "api/classes/resolve.h"
#include "server/store/label_counts.h"

typedef struct merging {
    context *ctx;
    const run_source *source;
    merger joined;
    uint64_t checksums; /* the sum of the batches' so far */
    bool drop_missing;
    context *lender; /* whose the connection is between turns */

    const stored_batch *batch; /* that is being appended */
    manifest described;
} merging;

static connection *take_turn(merging *job)
{
    connection *db = job->source->db;
    if (job->source->turn)
        pthread_mutex_lock(job->source->turn);
    job->lender = db->ctx;
    db->ctx = job->ctx;
    return db;
}

/* Says whether the connection failed, which is this thread's alone to report. */
static bool end_turn(const merging *job)
{
    connection *db = job->source->db;
    const bool failed = db->failed;
    db->ctx = job->lender;
    if (job->source->turn) {
        db->failed = false;
        pthread_mutex_unlock(job->source->turn);
    }
    return failed;
}

static bool read_column(void *argument, role which, void *cells)
{
    merging *job = argument;
    const manifest *described = &job->described;
    const bool read = batch_read_column(take_turn(job), job->batch, described, which, cells);
    if (end_turn(job))
        return false;
    return (read && checksum(cells, manifest_column_bytes(described, which)) ==
                        described->columns[which].crc) ||
           problem_set(&job->ctx->problem, PROBLEM_STORAGE_FAILED,
                       "Batch \"%s\" of run \"%s\" is damaged on disk, and was left as it is. "
                       "PUT the batch again, or restore the store from a backup.",
                       job->batch->name, job->source->whole->name);
}

static bool append_batch(merging *job, const stored_batch *batch)
{
    const run *whole = job->source->whole;
    manifest *described = &job->described;
    job->batch = batch;
    job->joined.batch_time = batch->time;
    const bool read = batch_read_manifest(take_turn(job), whole, batch, described);
    manifest_status status = MANIFEST_FAILED;
    if (!end_turn(job) && read)
        status = described->header.rows == batch->rows
                     ? merger_append(&job->joined, described, read_column, job)
                     : MANIFEST_DAMAGED;
    job->checksums += batch_checksum(batch->name, described);
    job->drop_missing |= (described->header.flags & MANIFEST_DROP_MISSING) != 0;
    manifest_free(job->ctx, described);
    /* The batches lined up when they were stored. */
    const bool mismatched =
        status == MANIFEST_FAILED && job->ctx->problem.kind == PROBLEM_BATCH_MISMATCH;
    return status == MANIFEST_DAMAGED || mismatched ? run_damaged(job->ctx, whole)
                                                    : status == MANIFEST_OK;
}

static bool lies_within(const stored_batch *batch, time_range range)
{
    return batch->times.from >= range.from && batch->times.to <= range.to;
}

/* A batch that lies partly outside the range is cut down before the next is read, so a narrow
 * range takes little memory even where every batch reaches into it. */
static bool append_all(merging *job, const run_part *part, table *merged)
{
    const batch_list *batches = &part->batches;
    size_t rows_within = 0, largest_to_cut = 0;
    for (const stored_batch *batch = batches->items; batch < batches->items + batches->count;
         batch++) {
        if (lies_within(batch, part->range))
            rows_within += batch->rows;
        else if (batch->rows > largest_to_cut)
            largest_to_cut = batch->rows;
    }
    const run_source *source = job->source;
    job->joined = (merger){.ctx = job->ctx,
                           .merged = merged,
                           .most_rows = rows_within + largest_to_cut,
                           .times = part->with_times || largest_to_cut ? MERGE_WITH_BATCH_TIME
                                                                       : MERGE_NO_TIMES,
                           .with_ids = part->with_ids,
                           .layout = source->layout.bytes ? &source->layout : nullptr};
    bool done = true;
    for (size_t i = 0; done && i < batches->count; i++) {
        const stored_batch *batch = &batches->items[i];
        const size_t first = merged->rows;
        done = merger_reserve(&job->joined, first + batch->rows) && append_batch(job, batch) &&
               (lies_within(batch, part->range) ||
                merger_keep_range(&job->joined, first, part->range));
    }
    merger_free(&job->joined);
    return done;
}

bool merge_part(context *ctx, const run_source *source, const run_part *part, table *merged,
                bool *drop_missing)
{
    merging job = {ctx, .source = source};
    const bool done = append_all(&job, part, merged);
    if (!part->with_times) {
        column_free_cells(ctx, &merged->times);
        merged->times.width = 0;
    }
    merged->wider = &source->labels;
    *drop_missing |= job.drop_missing;
    return done;
}

bool merge_run(connection *db, const run *whole, bool with_ids, table *merged, bool *drop_missing)
{
    run_part all = {.range = ALL_TIME, .with_ids = with_ids};
    merging job = {db->ctx, .source = &(run_source){db, .whole = whole}};
    const bool done =
        batches_in_range(db, whole, all.range, &all.batches) && append_all(&job, &all, merged);
    const bool complete = all.batches.count == whole->batches &&
                          job.checksums == whole->batch_checksums &&
                          table_rows_sent(merged) == whole->rows;
    batch_list_free(db->ctx, &all.batches);
    *drop_missing |= job.drop_missing;
    return done && (complete || run_damaged(db->ctx, whole));
}

/* ---- What a part must know of the whole ----------------------------------------------------- */

/* Any other refusal is left for the rows that are asked for. */
static bool find_task(const run_source *source, stored_batch *batch, const options *chosen,
                      cutline_task *task)
{
    context *ctx = source->db->ctx;
    table rows = {};
    resolved_classes resolved = {};
    const run_part part = {{1, batch}, .range = ALL_TIME};
    const bool done = merge_part(ctx, source, &part, &rows, &(bool){}) &&
                      (resolve_classes(ctx, &rows, chosen, nullptr, &resolved) ||
                       problem_status(ctx->problem.kind) != problem_status(PROBLEM_OVERLOADED));
    *task = resolved.task;
    label_set_free(ctx, &resolved.classes);
    table_free(ctx, &rows);
    return done;
}

/* Rows of labels are multilabel if any is not one-hot, even if all of one day's are. */
static bool settle_task(const run_source *source, options *chosen)
{
    batch_list all = {};
    cutline_task task = CUTLINE_MULTICLASS;
    bool done = batches_in_range(source->db, source->whole, ALL_TIME, &all);
    for (size_t i = 0; done && i < all.count && task != CUTLINE_MULTILABEL; i++)
        done = find_task(source, &all.items[i], chosen, &task);
    batch_list_free(source->db->ctx, &all);
    if (task == CUTLINE_MULTILABEL) {
        chosen->task = task;
        chosen->given[OPTION_TASK] = true;
    }
    return done;
}

bool run_source_survey(run_source *source, options *chosen)
{
    connection *db = source->db;
    const run *whole = source->whole;
    return batch_read_layout(db, whole, &source->layout) &&
           label_counts_classes(db, whole, &source->labels.classes) &&
           label_counts_list(db, whole, ROLE_PREDICTIONS, &source->labels.predicted) &&
           (source->layout.columns[ROLE_LABELS].width < 2 || options_has(chosen, OPTION_TASK) ||
            settle_task(source, chosen));
}

void run_source_free(context *ctx, run_source *source)
{
    manifest_free(ctx, &source->layout);
    label_set_free(ctx, &source->labels.classes);
    label_set_free(ctx, &source->labels.predicted);
}
