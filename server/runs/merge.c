/* Reads each batch's values straight into their place in the run's columns, and there renumbers,
 * reorders or widens them to match the rest. */
#include "server/runs/merge.h"

#include "api/classes/recode.h"
#include "server/runs/alignment.h"
#include "server/store/blocks.h"
#include "server/store/view.h"

typedef struct merger {
    connection *db;
    const run *whole;
    table *merged;      /* its `rows` are those read so far */
    manifest first;     /* gives the columns their names and order */
    dictionary ignored; /* the names in merged->ignored */
    size_t ignored_capacity;
} merger;

typedef struct stored_batch {
    int64_t id;
    const char *name;
    manifest manifest;
    alignment alignment;
} stored_batch;

static bool make_column(merger *m, role which)
{
    context *ctx = m->db->ctx;
    const column_header *stored = &m->first.header.columns[which];
    if (stored->width == 0)
        return true;
    column_view view = {.width = stored->width, .value_bytes = stored->value_bytes};
    view.values = context_allocate(ctx, m->whole->rows, view.width * view.value_bytes);
    view_install(m->merged, which, view);
    return view.values;
}

static bool make_columns(merger *m, int64_t first_batch)
{
    context *ctx = m->db->ctx;
    bool done = run_read_manifest(m->db, m->whole, first_batch, &m->first) &&
                context_allows(ctx, LIMIT_scores, m->whole->rows * manifest_widest(&m->first)) &&
                manifest_copy_sources(ctx, &m->first, m->merged);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = make_column(m, which);
    return done;
}

/* The first batch of doubles turns the floats before it into doubles. */
static bool widen_column(merger *m, role which, column_view *view)
{
    char *values =
        context_resize(m->db->ctx, view->values, m->whole->rows, view->width * sizeof(double));
    if (!values)
        return false;
    widen_floats(values, m->merged->rows * view->width);
    view->values = values;
    view->value_bytes = sizeof(double);
    view_install(m->merged, which, *view);
    return true;
}

static bool match_labels(merger *m, const name_list *texts, column_view slice, size_t count)
{
    context *ctx = m->db->ctx;
    uint32_t *map = context_allocate(ctx, texts->count, sizeof *map);
    bool done = map;
    for (size_t i = 0; done && i < texts->count; i++) {
        char *text = texts->items[i];
        map[i] = label_set_find(slice.labels, &(label){.text = text});
        done =
            map[i] != LABEL_ABSENT || label_set_add(ctx, slice.labels, text, strlen(text), &map[i]);
    }
    done = done && (view_recode(slice, count, map, texts->count) || run_damaged(ctx, m->whole));
    context_free(ctx, map);
    return done;
}

static bool read_values(merger *m, const stored_batch *batch, role which, char *into)
{
    size_t bytes = manifest_part_bytes(&batch->manifest, which);
    if (blocks_read(m->db, batch->id, part_of(which), into, bytes) &&
        checksum(into, bytes) == batch->manifest.header.columns[which].crc)
        return true;
    return !m->db->failed &&
           problem_set(&m->db->ctx->problem, PROBLEM_STORAGE_FAILED,
                       "Batch \"%s\" of run \"%s\" is damaged on disk, and was left as it is. "
                       "PUT the batch again, or restore the store from a backup.",
                       batch->name, m->whole->name);
}

static bool append_column(merger *m, const stored_batch *batch, role which)
{
    column_view slice = view_of(m->merged, which);
    size_t stored_bytes = batch->manifest.header.columns[which].value_bytes;
    if (slice.width == 0)
        return true;
    if (stored_bytes > slice.value_bytes && !widen_column(m, which, &slice))
        return false;

    slice.values += m->merged->rows * slice.width * slice.value_bytes;
    if (!read_values(m, batch, which, slice.values))
        return false;
    size_t count = manifest_value_count(&batch->manifest, which);
    if (stored_bytes < slice.value_bytes)
        widen_floats(slice.values, count);
    const uint32_t *places = batch->alignment.places[which];
    return (!slice.labels || match_labels(m, &batch->manifest.labels[which], slice, count)) &&
           (!places || reorder_columns(m->db->ctx, slice.values, slice.value_bytes,
                                       batch->manifest.header.rows, slice.width, places));
}

static bool note_ignored(merger *m, const name_list *names)
{
    context *ctx = m->db->ctx;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (dictionary_find(&m->ignored, name, strlen(name)) == DICTIONARY_ABSENT &&
            !(dictionary_add(ctx, &m->ignored, name, strlen(name), 0) &&
              append_name(ctx, &m->merged->ignored, &m->ignored_capacity, name)))
            return false;
    }
    return true;
}

static bool append_batch(merger *m, stored_batch *batch)
{
    context *ctx = m->db->ctx;
    if (!context_continues(ctx) || !run_read_manifest(m->db, m->whole, batch->id, &batch->manifest))
        return false;
    if (!align(ctx, &batch->manifest, &m->first, &batch->alignment)) /* it did when it was stored */
        return ctx->problem.kind == PROBLEM_BATCH_MISMATCH && run_damaged(ctx, m->whole);
    const manifest_header *header = &batch->manifest.header;
    if (header->rows > m->whole->rows - m->merged->rows)
        return run_damaged(ctx, m->whole);
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!append_column(m, batch, which))
            return false;
    m->merged->rows += header->rows;
    m->merged->rows_dropped += header->rows_dropped;
    return note_ignored(m, &batch->manifest.ignored);
}

bool merge_run(connection *db, const run *whole, table *merged, bool *drop_missing)
{
    merger m = {.db = db, .whole = whole, .merged = merged};
    /* Shorter names first, so that step-2 comes before step-10. */
    sqlite3_stmt *row =
        sql_query(db, "SELECT id, name FROM batches WHERE run = ? ORDER BY length(name), name",
                  VALUES(INTEGER(whole->id)));
    bool done = true;
    uint64_t batches = 0, seals = 0;
    for (; done && sql_step(db, row); batches++) {
        stored_batch batch = {.id = sqlite3_column_int64(row, 0), .name = sql_text(row, 1)};
        done = (batches > 0 || make_columns(&m, batch.id)) && append_batch(&m, &batch);
        seals += batch_checksum(batch.name, &batch.manifest);
        *drop_missing |= batch.manifest.header.drop_missing != 0;
        manifest_free(db->ctx, &batch.manifest);
        alignment_free(db->ctx, &batch.alignment);
    }
    manifest_free(db->ctx, &m.first);
    dictionary_free(db->ctx, &m.ignored);
    return done && !db->failed &&
           ((batches == whole->batches && seals == whole->batch_checksums &&
             merged->rows == whole->rows) ||
            run_damaged(db->ctx, whole));
}
