/* Keeps what a table owns, and removes rows from it. */
#include "api/table/table.h"

void name_list_free(context *ctx, name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        context_free(ctx, names->items[i]);
    context_free(ctx, names->items);
    *names = (name_list){};
}

bool name_list_append(context *ctx, name_list *names, size_t *capacity, const char *name)
{
    char **items = context_reserve(ctx, names->items, capacity, names->count + 1, sizeof *items);
    if (!items)
        return false;
    names->items = items;
    char *copy = context_string(ctx, name, strlen(name));
    if (copy)
        items[names->count++] = copy;
    return copy;
}

bool name_list_extend(context *ctx, name_list *names, const name_list *added)
{
    if (added->count == 0)
        return true;
    char **items = context_resize(ctx, names->items, names->count + added->count, sizeof *items);
    if (!items)
        return false;
    names->items = items;
    for (size_t i = 0; i < added->count; i++, names->count++)
        if (!(items[names->count] = context_string(ctx, added->items[i], strlen(added->items[i]))))
            return false;
    return true;
}

void column_free_cells(context *ctx, table_column *column)
{
    context_free(ctx, column->room ? column->room : column->cells);
    column->cells = column->room = nullptr;
}

void column_make_writable(const table *batch, table_column *column)
{
    if (!column->room)
        return;
    column->cells =
        memcpy(column->room, column->cells, batch->rows * column->width * column->cell_size);
    column->room = nullptr;
}

uint32_t unlabelled_level(const table *batch)
{
    const label none = {LABEL_TEXT, (char *)UNLABELLED_TEXT, 0};
    return batch->labels.width == 1 ? label_set_find(&batch->labels.levels, &none) : LABEL_ABSENT;
}

size_t table_rows_sent(const table *batch)
{
    if (!batch->repeats)
        return batch->rows;
    size_t rows = 0;
    for (size_t row = 0; row < batch->rows; row++)
        rows += (size_t)batch->repeats[row];
    return rows;
}

bool table_add_gap(context *ctx, table *batch, size_t row, size_t count)
{
    gap_list *gaps = &batch->gaps;
    row_gap *items =
        context_reserve(ctx, gaps->items, &gaps->capacity, gaps->count + 1, sizeof *items);
    if (items) /* numbers that this cuts short are refused before they are used */
        (gaps->items = items)[gaps->count++] = (row_gap){(uint32_t)row, (uint32_t)count};
    return items;
}

bool table_number_rows(context *ctx, table *batch)
{
    if (batch->sent_rows)
        return true;
    if (batch->rows_dropped >= UINT32_MAX || batch->rows >= UINT32_MAX - batch->rows_dropped)
        return problem_set(&ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                           "Rows can be numbered only up to 2^32. Send fewer.");
    uint32_t *numbers = batch->sent_rows = context_zeroed(ctx, batch->rows, sizeof *numbers);
    if (!numbers)
        return false;
    for (size_t i = 0; i < batch->gaps.count; i++)
        if (batch->gaps.items[i].row < batch->rows)
            numbers[batch->gaps.items[i].row] += batch->gaps.items[i].count;
    for (uint32_t row = 0, dropped = 0; row < batch->rows; row++) {
        dropped += numbers[row];
        numbers[row] = row + dropped;
    }
    return true;
}

table_model *table_add_model(context *ctx, table *batch, const char *name)
{
    const size_t count = batch->model_count;
    table_model *models = context_allows(ctx, LIMIT_models, count + 1)
                              ? context_resize(ctx, batch->models, count + 1, sizeof *models)
                              : nullptr;
    if (!models)
        return nullptr;
    batch->models = models;
    models[count] = (table_model){.name = context_string(ctx, name, strlen(name))};
    return models[count].name ? &models[batch->model_count++] : nullptr;
}

size_t table_find_model(const table *batch, const char *name)
{
    size_t index = 0;
    while (index < batch->model_count && strcmp(batch->models[index].name, name) != 0)
        index++;
    return index;
}

bool table_is_scored(const table *batch)
{
    bool scored = batch->scores.width > 0;
    for (size_t m = 0; m < batch->model_count; m++)
        scored |= batch->models[m].scores.width > 0;
    return scored;
}

table table_slice(const table *batch, size_t first, size_t count)
{
    table rows = *batch;
    rows.rows = count;
    for (table_column *column = rows.columns; column < rows.columns + ROLE_COUNT; column++)
        if (column->cells)
            column->cells = (char *)column->cells + first * column->width * column->cell_size;
    rows.repeats = rows.repeats ? rows.repeats + first : nullptr;
    return rows;
}

void table_free_values(context *ctx, table *batch)
{
    column_free_cells(ctx, &batch->scores);
    column_free_cells(ctx, &batch->ids);
    for (size_t m = 0; m < batch->model_count; m++) {
        column_free_cells(ctx, &batch->models[m].scores);
        column_free_cells(ctx, &batch->models[m].predictions);
    }
    context_free(ctx, batch->ids.texts);
    context_free(ctx, batch->sent_rows);
    batch->ids.texts = nullptr;
    batch->sent_rows = nullptr;
}

void table_column_free(context *ctx, table_column *column)
{
    column_free_cells(ctx, column);
    context_free(ctx, column->texts);
    label_set_free(ctx, &column->levels);
    name_list_free(ctx, &column->sources);
    *column = (table_column){};
}

void table_free(context *ctx, table *batch)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        table_column_free(ctx, &batch->columns[which]);
    for (size_t m = 0; m < batch->model_count; m++) {
        context_free(ctx, batch->models[m].name);
        table_column_free(ctx, &batch->models[m].scores);
        table_column_free(ctx, &batch->models[m].predictions);
    }
    context_free(ctx, batch->models);
    context_free(ctx, batch->gaps.items);
    context_free(ctx, batch->sent_rows);
    context_free(ctx, batch->repeats);
    name_list_free(ctx, &batch->ignored);
    *batch = (table){};
}

/* With no branch, since the marks may fall at random. */
[[gnu::always_inline]] static inline size_t remove_short_rows(char *cells, size_t row_size,
                                                              size_t rows, const bool *marks)
{
    size_t kept = 0;
    for (size_t row = 0; row < rows; row++) {
        memmove(cells + kept * row_size, cells + row * row_size, row_size);
        kept += !marks[row];
    }
    return rows - kept;
}

size_t cells_remove_rows(void *cells, size_t row_size, size_t rows, const bool *marks)
{
    switch (row_size) {
    case sizeof(uint16_t):
        return remove_short_rows(cells, sizeof(uint16_t), rows, marks);
    case sizeof(uint32_t):
        return remove_short_rows(cells, sizeof(uint32_t), rows, marks);
    case sizeof(uint64_t):
        return remove_short_rows(cells, sizeof(uint64_t), rows, marks);
    default:
        break;
    }
    size_t kept = 0;
    for (size_t row = 0; row < rows; row++) {
        if (marks[row])
            continue;
        const bool *next = memchr(marks + row, true, rows - row);
        size_t run = (next ? (size_t)(next - marks) : rows) - row;
        memmove((char *)cells + kept * row_size, (char *)cells + row * row_size, run * row_size);
        kept += run;
        row += run;
    }
    return rows - kept;
}

static size_t column_remove_rows(const table *batch, table_column *column, const bool *marks)
{
    column_make_writable(batch, column);
    return column->width > 0 ? cells_remove_rows(column->cells, column->width * column->cell_size,
                                                 batch->rows, marks)
                             : 0;
}

size_t table_remove_rows(table *batch, const bool *marks)
{
    const size_t sent = table_rows_sent(batch);
    const size_t removed = column_remove_rows(batch, &batch->labels, marks);
    for (role which = ROLE_LABELS + 1; which < ROLE_COUNT; which++)
        column_remove_rows(batch, &batch->columns[which], marks);
    for (size_t m = 0; m < batch->model_count; m++) {
        column_remove_rows(batch, &batch->models[m].scores, marks);
        column_remove_rows(batch, &batch->models[m].predictions, marks);
    }
    if (batch->sent_rows)
        cells_remove_rows(batch->sent_rows, sizeof *batch->sent_rows, batch->rows, marks);
    if (batch->repeats)
        cells_remove_rows(batch->repeats, sizeof *batch->repeats, batch->rows, marks);
    batch->rows -= removed;
    return sent - table_rows_sent(batch);
}
