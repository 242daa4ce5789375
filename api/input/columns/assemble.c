/* Drops incomplete rows, and joins the columns of each role. */
#include "api/input/columns/assemble.h"

#include "api/input/columns/ids.h"
#include "api/input/columns/labels.h"
#include "api/input/columns/numbers.h"
#include "api/input/columns/reshape.h"
#include "api/input/columns/row_keys.h"
#include "api/input/columns/times.h"
#include "api/input/scan/bytes.h"
#include "api/table/relabel.h"

/* ---- Missing values ------------------------------------------------------------------------- */

static void mark_incomplete(const column *source, bool *dropped)
{
    for (size_t row = source->first_missing; row < source->rows; row++)
        for (size_t i = 0; i < source->width; i++)
            dropped[row] |= column_is_missing(source, row * source->width + i);
}

static bool note_gaps(context *ctx, table *batch, const bool *dropped)
{
    const bool *end = dropped + batch->rows;
    size_t before = 0;
    for (const bool *at = dropped; (at = memchr(at, true, (size_t)(end - at)));) {
        const bool *first = at;
        while (at < end && *at)
            at++;
        if (!table_add_gap(ctx, batch, (size_t)(first - dropped) - before, (size_t)(at - first)))
            return false;
        before += (size_t)(at - first);
    }
    return true;
}

static bool drop_incomplete(builder *columns, table *batch)
{
    context *ctx = columns->in.ctx;
    column **all = columns->all.items;
    bool *dropped = context_zeroed(ctx, batch->rows, sizeof *dropped);
    if (!dropped)
        return false;
    for (size_t i = 0; i < columns->all.count; i++)
        if (all[i]->role != ROLE_IGNORED)
            mark_incomplete(all[i], dropped);
    for (size_t i = 0; i < columns->all.count; i++)
        column_own_cells(all[i]);
    for (size_t i = 0; i < columns->all.count; i++)
        if (all[i]->role != ROLE_IGNORED)
            all[i]->rows -= cells_remove_rows(all[i]->cells, all[i]->width * all[i]->cell_size,
                                              all[i]->rows, dropped);
    const bool noted = note_gaps(ctx, batch, dropped);
    context_free(ctx, dropped);
    if (!noted)
        return false;

    batch->rows_dropped = batch->rows - builder_first_used(columns)->rows;
    batch->rows -= batch->rows_dropped;
    return batch->rows > 0 ||
           problem_set(&ctx->problem, PROBLEM_NO_ROWS,
                       "Every row has a missing value, so `missing=drop` leaves none.");
}

static bool fill_missing_labels(column *source, const char *text)
{
    uint32_t unknown;
    if (!label_set_add(source->in->ctx, &source->labels, text, strlen(text), &unknown))
        return false;
    for (size_t cell = 0; cell < source->rows * source->width; cell++)
        if (column_is_missing(source, cell))
            column_set_code(source, cell, unknown);
    source->first_missing = SIZE_MAX;
    return true;
}

/* One missing label of several need not cost its row, which only the task can tell. */
static bool keep_missing_labels(const builder *columns, column *source)
{
    const bool several = source->width * columns->used[ROLE_LABELS].count > 1;
    if (columns->in.chosen->missing != MISSING_UNLABELLED)
        return !several || fill_missing_labels(source, UNKNOWN_LABEL_TEXT);
    return several ? column_refuse(source, source->first_missing, PROBLEM_MISSING_VALUE,
                                   "has a missing value, but `missing=unlabelled` takes one label "
                                   "in each row. For rows of labels, pass `missing=drop`.")
                   : fill_missing_labels(source, UNLABELLED_TEXT);
}

static bool resolve_missing(builder *columns, table *batch)
{
    bool incomplete = false;
    columns->in.options_pending = false;
    for (size_t i = 0; i < columns->all.count; i++) {
        column *source = columns->all.items[i];
        if (source->role == ROLE_IGNORED)
            continue;
        if (!column_check_fractions(source) || !column_resolve_missing(source) ||
            !column_check_percentages(source) || !column_settle_times(source))
            return false;
        if (source->role == ROLE_LABELS && source->first_missing != SIZE_MAX &&
            !keep_missing_labels(columns, source))
            return false;
        incomplete |= source->first_missing != SIZE_MAX;
    }
    return !incomplete || drop_incomplete(columns, batch);
}

/* ---- Cells ---------------------------------------------------------------------------------- */

static constexpr size_t TILE_ROWS = 64;
static constexpr size_t TASK_CELLS = 1 << 17;

typedef struct interleaving {
    const column_list *sources;
    size_t rows, task_rows;
    char *out;
} interleaving;

ALWAYS_INLINE void interleave_tile(const interleaving *job, size_t first, size_t end, size_t size)
{
    size_t width = job->sources->count;
    for (size_t i = 0; i < width; i++) {
        const char *cells = job->sources->items[i]->cells;
        char *out = job->out + i * size;
        for (size_t row = first; row < end; row++)
            memcpy(out + row * width * size, cells + row * size, size);
    }
}

static void interleave_rows(void *argument, size_t task)
{
    const interleaving *job = argument;
    for (size_t first = task * job->task_rows;
         first < (task + 1) * job->task_rows && first < job->rows; first += TILE_ROWS) {
        size_t end = first + TILE_ROWS < job->rows ? first + TILE_ROWS : job->rows;
        size_t size = job->sources->items[0]->cell_size * job->sources->items[0]->width;
        if (size == sizeof(double))
            interleave_tile(job, first, end, sizeof(double));
        else if (size == sizeof(uint32_t))
            interleave_tile(job, first, end, sizeof(uint32_t));
        else if (size == sizeof(cutline_label))
            interleave_tile(job, first, end, sizeof(cutline_label));
        else
            interleave_tile(job, first, end, size);
    }
}

/* Only models have a row of values each. */
static bool fits_beside(const column *source, const column *first)
{
    if (!role_may_hold_models(source->in, source->role))
        return source->width == 1 ||
               column_refuse(source, 0, PROBLEM_SHAPE_MISMATCH,
                             "has a row of %zu values. Send one value per row.", source->width);
    return source->width == first->width ||
           column_refuse(
               source, 0, PROBLEM_SHAPE_MISMATCH,
               "has a row of %zu, but \"%.100s\" one of %zu. Send all models in one form.",
               source->width, first->name, first->width);
}

static void *interleaved(context *ctx, const column_list *sources)
{
    const column *first = sources->items[0];
    for (size_t i = 0; i < sources->count; i++)
        if (!fits_beside(sources->items[i], first))
            return nullptr;
    const size_t cells = first->rows * sources->count * first->width;
    if (!context_allows(ctx, LIMIT_scores, cells))
        return nullptr;
    interleaving job = {sources, first->rows,
                        (TASK_CELLS / sources->count / first->width / TILE_ROWS + 1) * TILE_ROWS,
                        context_allocate(ctx, cells, first->cell_size)};
    if (job.out)
        context_parallel_for(ctx, (job.rows - 1) / job.task_rows + 1, interleave_rows, &job);
    return job.out;
}

/* The cells of a role, row by row. A lone column gives up its own. */
static void *take_cells(context *ctx, const column_list *sources)
{
    if (sources->count > 1)
        return interleaved(ctx, sources);
    column *source = sources->items[0];
    size_t count = source->rows * source->width;
    bool wasteful = !source->room && source->capacity - count > count / 4 + (1 << 16);
    void *cells =
        wasteful ? context_resize(ctx, source->cells, count, source->cell_size) : source->cells;
    if (cells)
        source->cells = source->room = nullptr;
    return cells;
}

/* ---- Labels --------------------------------------------------------------------------------- */

static bool take_labels(context *ctx, const column_list *sources, bool rows_dropped,
                        label_set *labels)
{
    if (sources->count == 1 && !rows_dropped) {
        *labels = sources->items[0]->labels;
        sources->items[0]->labels = (label_set){};
        return true;
    }
    for (size_t i = 0; i < sources->count; i++) {
        const column *source = sources->items[i];
        label_cells cells = {source->cells, source->rows * source->width, source->cell_size};
        if (!relabel(ctx, cells, &source->labels, labels) ||
            !column_allows_labels(source, SIZE_MAX, labels->count))
            return false;
    }
    return true;
}

static bool leave_unlabelled(context *ctx, table *batch)
{
    batch->labels =
        (table_column){.width = 1,
                       .cell_size = sizeof(cutline_label),
                       .cells = context_zeroed(ctx, batch->rows, sizeof(cutline_label))};
    return batch->labels.cells &&
           label_set_add(ctx, &batch->labels.levels, UNLABELLED_TEXT, 0, &(uint32_t){});
}

/* ---- The table ------------------------------------------------------------------------------ */

static bool take_role(const builder *columns, role which, table *batch)
{
    context *ctx = columns->in.ctx;
    const column_list *sources = &columns->used[which];
    const column *first = sources->items[0];
    table_column *taken = &batch->columns[which];
    if (role_has_levels(which) &&
        !take_labels(ctx, sources, batch->rows_dropped > 0, &taken->levels))
        return false;
    taken->width = sources->count * first->width;
    taken->cell_size = first->cell_size;
    taken->sent_as = first->sent_as;
    for (size_t i = 1; i < sources->count; i++)
        if (sources->items[i]->sent_as != first->sent_as)
            taken->sent_as = CUTLINE_FLOAT64;
    taken->named = first->width == 1 &&
                   (columns->has_models[which] || columns->in.chosen->columns[which].count);
    taken->room = sources->count == 1 ? first->room : nullptr;
    taken->texts = first->texts->bytes;
    taken->text_bytes = first->texts->length;
    *first->texts = (byte_buffer){};
    taken->cells = take_cells(ctx, sources);
    return taken->cells != nullptr;
}

/* The names of the columns in `list` that have the role. An index column has none. */
static bool copy_names(context *ctx, const column_list *list, role which, name_list *names)
{
    for (size_t i = 0; i < list->count; i++) {
        const column *source = list->items[i];
        if (source->role != which || source->is_option || (which == ROLE_IGNORED && !*source->name))
            continue;
        if (!names->items && !(names->items = context_allocate(ctx, list->count, sizeof(char *))))
            return false;
        names->items[names->count] = context_string(ctx, source->name, strlen(source->name));
        if (!names->items[names->count++])
            return false;
    }
    return true;
}

/* Once the options and the other columns are known. */
static void ignore_unneeded_ids(builder *columns)
{
    column_list *ids = &columns->used[ROLE_IDS];
    if (ids->count > 0 && !ids_have_a_use(&columns->in, columns->used[ROLE_SCORES].count > 0)) {
        ids->items[0]->role = ROLE_IGNORED;
        ids->count = 0;
    }
}

bool assemble_table(builder *columns, table *batch)
{
    context *ctx = columns->in.ctx;
    *batch = (table){};
    if (!builder_count_rows(columns, &batch->rows))
        return false;
    ignore_unneeded_ids(columns);
    bool done = row_keys_align(columns) && reshape_columns(columns, &batch->rows) &&
                resolve_missing(columns, batch) &&
                copy_names(ctx, &columns->all, ROLE_IGNORED, &batch->ignored);
    if (done)
        builder_sort(columns);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = columns->used[which].count == 0 ||
               (copy_names(ctx, &columns->used[which], which, &batch->columns[which].sources) &&
                take_role(columns, which, batch));
    if (done && batch->labels.width == 0)
        done = leave_unlabelled(ctx, batch);
    if (!done) {
        size_t dropped = batch->rows_dropped; /* a part that keeps no row still counts them */
        table_free(ctx, batch);
        batch->rows_dropped = dropped;
    }
    return done;
}
