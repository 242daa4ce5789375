/* Reads each batch's values straight into their place in the merged columns, and there renumbers,
 * reorders or widens them to match the rest. */
#include "api/batches/merger.h"

#include "api/batches/alignment.h"
#include "api/batches/texts.h"
#include "api/classes/recode.h"
#include "api/table/relabel.h"
#include "api/table/time_marks.h"

/* A batch on its way in. */
typedef struct arrival {
    const manifest *described;
    column_source *read;
    void *argument;
    alignment order;
} arrival;

static manifest_status status_of(bool done)
{
    return done ? MANIFEST_OK : MANIFEST_FAILED;
}

static bool make_column(const merger *self, const column_header *stored, table_column *column)
{
    column->width = stored->width;
    column->cell_size = stored->cell_size;
    column->sent_as = stored->sent_as;
    column->cells = context_allocate(self->ctx, self->most_rows, column->width * column->cell_size);
    return column->cells;
}

static bool make_columns(merger *self, const manifest *first)
{
    context *ctx = self->ctx;
    const manifest *layout = self->layout ? self->layout : first;
    self->first.length = layout->length;
    self->first.bytes = context_string(ctx, layout->bytes, layout->length);
    bool done = self->first.bytes && manifest_decode(ctx, &self->first) == MANIFEST_OK &&
                context_allows(ctx, LIMIT_scores, self->most_rows * manifest_widest(first)) &&
                manifest_copy_sources(ctx, layout, self->merged);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = first->columns[which].width == 0 || which == ROLE_IDS ||
               (which == ROLE_TIMES && self->times != MERGE_TIMES_AS_SENT) ||
               make_column(self, &first->columns[which], &self->merged->columns[which]);
    const column_header times = {.width = 1, .cell_size = sizeof(double)};
    return done && (self->times != MERGE_WITH_BATCH_TIME ||
                    make_column(self, &times, &self->merged->times));
}

/* ---- Cells ---------------------------------------------------------------------------------- */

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
static bool widen_column(const merger *self, table_column *column)
{
    char *cells =
        context_resize(self->ctx, column->cells, self->most_rows, column->width * sizeof(double));
    if (!cells)
        return false;
    widen_floats(cells, self->merged->rows * column->width);
    column->cells = cells;
    column->cell_size = sizeof(double);
    return true;
}

/* Renumbers cells that index `texts`, so that they index the merged `levels`. */
static manifest_status match_levels(context *ctx, label_cells cells, const name_list *texts,
                                    label_set *levels)
{
    if (!label_cells_are_below(cells, texts->count))
        return MANIFEST_DAMAGED;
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
    return status_of(done);
}

static manifest_status append_column(const merger *self, const arrival *batch, role which)
{
    const manifest *described = batch->described;
    const column_header *stored = &described->columns[which];
    table_column *column = &self->merged->columns[which];
    if (stored->width == 0 || column->width == 0 || which == ROLE_IDS)
        return MANIFEST_OK;
    if (stored->cell_size > column->cell_size && !widen_column(self, column))
        return MANIFEST_FAILED;
    if (stored->sent_as != column->sent_as)
        column->sent_as = CUTLINE_FLOAT64;

    char *cells = (char *)column->cells + self->merged->rows * column->width * column->cell_size;
    if (!batch->read(batch->argument, which, cells))
        return MANIFEST_FAILED;
    size_t count = manifest_cell_count(described, which);
    if (stored->cell_size < column->cell_size)
        widen_floats(cells, count);
    const uint32_t *places = batch->order.places[which];
    if (places && !reorder_columns(self->ctx, cells, column->cell_size, described->header.rows,
                                   column->width, places))
        return MANIFEST_FAILED;
    return role_has_levels(which)
               ? match_levels(self->ctx, (label_cells){cells, count, column->cell_size},
                              &described->levels[which], &column->levels)
               : MANIFEST_OK;
}

/* ---- Counts --------------------------------------------------------------------------------- */

static void fill_with_ones(double *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = 1;
}

/* For what the batches so far have lacked, and have therefore had as 1. */
static double *ones_so_far(const merger *self)
{
    double *cells = context_allocate(self->ctx, self->most_rows, sizeof *cells);
    if (cells)
        fill_with_ones(cells, self->merged->rows);
    return cells;
}

static bool make_room_for_counts(const merger *self, const manifest *batch)
{
    table *merged = self->merged;
    if (batch->columns[ROLE_COUNTS].width && !merged->counts.width) {
        merged->counts =
            (table_column){.width = 1, .cell_size = sizeof(double), .numbers = ones_so_far(self)};
        if (!merged->counts.numbers)
            return false;
    }
    return !manifest_is_condensed(batch) || merged->repeats ||
           (merged->repeats = ones_so_far(self));
}

static void complete_counts(table *merged, const manifest *batch)
{
    size_t first = merged->rows, rows = batch->header.rows;
    if (merged->counts.width && !batch->columns[ROLE_COUNTS].width)
        fill_with_ones(merged->counts.numbers + first, rows);
    if (manifest_is_condensed(batch))
        memcpy(merged->repeats + first, merged->counts.numbers + first, rows * sizeof(double));
    else if (merged->repeats)
        fill_with_ones(merged->repeats + first, rows);
}

/* ---- Times ---------------------------------------------------------------------------------- */

static bool complete_times(const merger *self, const manifest *batch)
{
    const table *merged = self->merged;
    const bool sent = batch->columns[ROLE_TIMES].width > 0;
    for (size_t row = 0; self->times == MERGE_WITH_BATCH_TIME && !sent && row < batch->header.rows;
         row++)
        merged->times.numbers[merged->rows + row] = (double)self->batch_time;
    return self->times != MERGE_TIMES_AS_SENT || sent == (merged->times.width > 0) ||
           problem_set(
               &self->ctx->problem, PROBLEM_BATCH_MISMATCH,
               "Some batches have times, and others have none. Send them with every batch.");
}

/* ---- Ids and row numbers -------------------------------------------------------------------- */

/* Rows of batches that have no ids get none. */
static bool make_ids(const merger *self, const manifest *batch)
{
    table_column *ids = &self->merged->ids;
    if (!make_column(self, &batch->columns[ROLE_IDS], ids))
        return false;
    memset(ids->offsets, 0xFF, self->most_rows * sizeof *ids->offsets);
    return ids->sources.count > 0 ||
           name_list_extend(self->ctx, &ids->sources, &batch->sources[ROLE_IDS]);
}

static manifest_status append_ids(merger *self, const arrival *batch)
{
    const manifest *described = batch->described;
    table_column *ids = &self->merged->ids;
    if (!self->with_ids || described->columns[ROLE_IDS].width == 0)
        return MANIFEST_OK;
    if (ids->width == 0 && !make_ids(self, described))
        return MANIFEST_FAILED;
    const size_t bytes = manifest_column_bytes(described, ROLE_IDS);
    char *texts =
        context_reserve(self->ctx, ids->texts, &self->text_capacity, ids->text_bytes + bytes, 1);
    if (!texts)
        return MANIFEST_FAILED;
    ids->texts = texts;
    if (!batch->read(batch->argument, ROLE_IDS, texts + ids->text_bytes))
        return MANIFEST_FAILED;
    return texts_take_rows(ids, self->merged->rows, described->header.rows, bytes)
               ? MANIFEST_OK
               : MANIFEST_DAMAGED;
}

/* A batch that does not say where it dropped rows is taken to have dropped its last. */
static bool append_gaps(const merger *self, const manifest *batch)
{
    table *merged = self->merged;
    if (batch->gap_count == 0)
        return batch->header.rows_dropped == 0 ||
               table_add_gap(self->ctx, merged, merged->rows + batch->header.rows,
                             batch->header.rows_dropped);
    for (size_t i = 0; i < batch->gap_count; i++) {
        row_gap gap;
        memcpy(&gap, batch->gaps + i * sizeof gap, sizeof gap);
        if (!table_add_gap(self->ctx, merged, merged->rows + gap.row, gap.count))
            return false;
    }
    return true;
}

/* ---- Batches -------------------------------------------------------------------------------- */

static bool note_ignored(merger *self, const name_list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (dictionary_find(&self->ignored, name, strlen(name)) == DICTIONARY_ABSENT &&
            !(dictionary_add(self->ctx, &self->ignored, name, strlen(name), 0) &&
              name_list_append(self->ctx, &self->merged->ignored, &self->ignored_capacity, name)))
            return false;
    }
    return true;
}

manifest_status merger_append(merger *self, const manifest *batch, column_source *read,
                              void *argument)
{
    table *merged = self->merged;
    if (batch->header.rows > self->most_rows - merged->rows)
        return MANIFEST_DAMAGED;
    arrival next = {batch, read, argument, {}};
    manifest_status status = status_of(
        context_continues(self->ctx) && (self->first.bytes || make_columns(self, batch)) &&
        align(self->ctx, batch, &self->first, &next.order) && make_room_for_counts(self, batch) &&
        complete_times(self, batch) && append_gaps(self, batch));
    if (status == MANIFEST_OK)
        status = append_ids(self, &next);
    for (role which = 0; status == MANIFEST_OK && which < ROLE_COUNT; which++)
        status = append_column(self, &next, which);
    alignment_free(self->ctx, &next.order);
    if (status != MANIFEST_OK)
        return status;
    complete_counts(merged, batch);
    merged->rows += batch->header.rows;
    merged->rows_dropped += batch->header.rows_dropped;
    return status_of(note_ignored(self, &batch->ignored));
}

static bool resize_cells(const merger *self, void **cells, size_t row_size)
{
    void *moved = *cells ? context_resize(self->ctx, *cells, self->most_rows, row_size) : nullptr;
    if (moved)
        *cells = moved;
    return moved || !*cells;
}

bool merger_reserve(merger *self, size_t rows)
{
    if (rows <= self->most_rows)
        return true;
    table *merged = self->merged;
    self->most_rows = rows + rows / 4;
    void *repeats = merged->repeats;
    bool done = context_allows(self->ctx, LIMIT_scores, rows * manifest_widest(&self->first)) &&
                resize_cells(self, &repeats, sizeof *merged->repeats);
    merged->repeats = repeats;
    for (table_column *column = merged->columns; done && column < merged->columns + ROLE_COUNT;
         column++)
        done = resize_cells(self, &column->cells, column->width * column->cell_size);
    return done;
}

bool merger_keep_range(merger *self, size_t first, time_range range)
{
    table tail = table_slice(self->merged, first, self->merged->rows - first);
    bool *outside = context_allocate(self->ctx, tail.rows, sizeof *outside);
    if (!outside)
        return false;
    if (mark_rows_outside(&tail, range, outside) > 0)
        table_remove_rows(&tail, outside);
    self->merged->rows = first + tail.rows;
    context_free(self->ctx, outside);
    return true;
}

void merger_free(merger *self)
{
    manifest_free(self->ctx, &self->first);
    dictionary_free(self->ctx, &self->ignored);
}
