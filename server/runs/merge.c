/* Reads each batch's values straight into their place in the run's columns, and there renumbers,
 * reorders or widens them to match the rest. */
#include "server/runs/merge.h"

#include "api/batches/alignment.h"
#include "api/classes/recode.h"
#include "api/relabel.h"
#include "server/store/batch.h"

typedef struct merger {
    connection *db;
    const run *whole;
    table *merged;      /* its `rows` are those read so far */
    stored_batch first; /* gives the columns their names and order */
    dictionary ignored; /* the names in merged->ignored */
    size_t ignored_capacity;
} merger;

static bool make_column(merger *m, role which)
{
    const column_header *stored = &m->first.manifest.columns[which];
    table_column *column = &m->merged->columns[which];
    if (stored->width == 0)
        return true;
    column->width = stored->width;
    column->cell_size = stored->cell_size;
    column->cells = context_allocate(m->db->ctx, m->whole->rows, column->width * column->cell_size);
    return column->cells;
}

static bool make_columns(merger *m, int64_t first_batch)
{
    context *ctx = m->db->ctx;
    const manifest *first = &m->first.manifest;
    m->first.id = first_batch;
    bool done = batch_read_manifest(m->db, m->whole, &m->first) &&
                context_allows(ctx, LIMIT_scores, m->whole->rows * manifest_widest(first)) &&
                manifest_copy_sources(ctx, first, m->merged);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = make_column(m, which);
    return done;
}

/* Turns the `count` floats at `cells` into doubles, for which there must be room. */
static void widen_floats(char *cells, size_t count)
{
    while (count-- > 0) { /* from the end, where no float is left to overwrite */
        float narrow;
        memcpy(&narrow, cells + count * sizeof narrow, sizeof narrow);
        double wide = narrow;
        memcpy(cells + count * sizeof wide, &wide, sizeof wide);
    }
}

/* The first batch of doubles turns the floats before it into doubles. */
static bool widen_column(merger *m, table_column *column)
{
    char *cells =
        context_resize(m->db->ctx, column->cells, m->whole->rows, column->width * sizeof(double));
    if (!cells)
        return false;
    widen_floats(cells, m->merged->rows * column->width);
    column->cells = cells;
    column->cell_size = sizeof(double);
    return true;
}

/* Renumbers cells that index `texts`, so that they index the run's `levels`. */
static bool match_levels(merger *m, label_cells cells, const name_list *texts, label_set *levels)
{
    context *ctx = m->db->ctx;
    if (!label_cells_are_below(cells, texts->count))
        return run_damaged(ctx, m->whole);
    uint32_t *map = context_allocate(ctx, texts->count, sizeof *map);
    bool done = map;
    for (size_t i = 0; done && i < texts->count; i++) {
        char *text = texts->items[i];
        map[i] = label_set_find(levels, &(label){.text = text});
        done =
            map[i] != LABEL_ABSENT || label_set_add_text(ctx, levels, text, strlen(text), &map[i]);
    }
    if (done)
        relabel_by_map(cells, map, texts->count);
    context_free(ctx, map);
    return done;
}

/* `places` is as in an alignment. */
static bool append_column(merger *m, const stored_batch *batch, role which, const uint32_t *places)
{
    const manifest *described = &batch->manifest;
    table_column *column = &m->merged->columns[which];
    size_t stored_size = described->columns[which].cell_size;
    if (column->width == 0)
        return true;
    if (stored_size > column->cell_size && !widen_column(m, column))
        return false;

    char *cells = (char *)column->cells + m->merged->rows * column->width * column->cell_size;
    if (!batch_read_column(m->db, m->whole, batch, which, cells))
        return false;
    size_t count = manifest_cell_count(described, which);
    if (stored_size < column->cell_size)
        widen_floats(cells, count);
    return (!role_has_levels(which) ||
            match_levels(m, (label_cells){cells, count, column->cell_size},
                         &described->levels[which], &column->levels)) &&
           (!places || reorder_columns(m->db->ctx, cells, column->cell_size, described->header.rows,
                                       column->width, places));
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

static bool append_batch(merger *m, stored_batch *batch, alignment *order)
{
    context *ctx = m->db->ctx;
    if (!context_continues(ctx) || !batch_read_manifest(m->db, m->whole, batch))
        return false;
    if (!align(ctx, &batch->manifest, &m->first.manifest, order)) /* it did when it was stored */
        return ctx->problem.kind == PROBLEM_BATCH_MISMATCH && run_damaged(ctx, m->whole);
    const manifest_header *header = &batch->manifest.header;
    if (header->rows > m->whole->rows - m->merged->rows)
        return run_damaged(ctx, m->whole);
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!append_column(m, batch, which, order->places[which]))
            return false;
    m->merged->rows += header->rows;
    m->merged->rows_dropped += header->rows_dropped;
    return note_ignored(m, &batch->manifest.ignored);
}

bool merge_run(connection *db, const run *whole, table *merged, bool *drop_missing)
{
    merger m = {.db = db, .whole = whole, .merged = merged};
    sqlite3_stmt *query = batches_in_order(db, whole);
    bool done = true;
    uint64_t batches = 0, checksums = 0;
    for (stored_batch batch; done && batch_next(db, query, &batch); batches++) {
        alignment order = {};
        done = (batches > 0 || make_columns(&m, batch.id)) && append_batch(&m, &batch, &order);
        checksums += batch_checksum(batch.name, &batch.manifest);
        *drop_missing |= (batch.manifest.header.flags & MANIFEST_DROP_MISSING) != 0;
        manifest_free(db->ctx, &batch.manifest);
        alignment_free(db->ctx, &order);
    }
    manifest_free(db->ctx, &m.first.manifest);
    dictionary_free(db->ctx, &m.ignored);
    bool complete = batches == whole->batches && checksums == whole->batch_checksums &&
                    merged->rows == whole->rows;
    return done && !db->failed && (complete || run_damaged(db->ctx, whole));
}
