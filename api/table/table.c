/* Frees what a table owns, and removes rows from it. */
#include "api/table/table.h"

void name_list_free(context *ctx, name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        context_free(ctx, names->items[i]);
    context_free(ctx, names->items);
    *names = (name_list){};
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

size_t table_rows_sent(const table *batch)
{
    if (!batch->repeats)
        return batch->rows;
    size_t rows = 0;
    for (size_t row = 0; row < batch->rows; row++)
        rows += (size_t)batch->repeats[row];
    return rows;
}

void table_free(context *ctx, table *batch)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        table_column *column = &batch->columns[which];
        column_free_cells(ctx, column);
        label_set_free(ctx, &column->levels);
        name_list_free(ctx, &column->sources);
    }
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

size_t table_remove_rows(table *batch, const bool *marks)
{
    size_t removed = 0, sent = table_rows_sent(batch);
    for (role which = 0; which < ROLE_COUNT; which++) {
        table_column *column = &batch->columns[which];
        column_make_writable(batch, column);
        if (column->width > 0)
            removed = cells_remove_rows(column->cells, column->width * column->cell_size,
                                        batch->rows, marks);
    }
    if (batch->repeats)
        cells_remove_rows(batch->repeats, sizeof *batch->repeats, batch->rows, marks);
    batch->rows -= removed;
    return sent - table_rows_sent(batch);
}
