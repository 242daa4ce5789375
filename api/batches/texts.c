#include "api/batches/texts.h"

bool texts_put_in_row_order(context *ctx, table_column *column, size_t rows)
{
    size_t bytes = rows;
    for (size_t row = 0; row < rows; row++)
        bytes += cell_text(column, row) ? strlen(cell_text(column, row)) : 0;
    if (bytes > UINT32_MAX)
        return problem_set(&ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                           "The ids of one batch may take up to 4 GiB. Send smaller batches.");
    char *texts = context_allocate(ctx, bytes, 1), *next = texts;
    if (!texts)
        return false;
    for (size_t row = 0; row < rows; row++) {
        const char *text = cell_text(column, row);
        column->offsets[row] = (uint64_t)(next - texts);
        next = stpcpy(next, text ? text : "") + 1;
    }
    context_free(ctx, column->texts);
    column->texts = texts;
    column->text_bytes = bytes;
    return true;
}

bool texts_take_rows(table_column *column, size_t first, size_t rows, size_t bytes)
{
    const char *next = column->texts + column->text_bytes, *end = next + bytes;
    for (size_t row = first; row < first + rows; row++) {
        const char *zero = memchr(next, '\0', (size_t)(end - next));
        if (!zero)
            return false;
        column->offsets[row] = (uint64_t)(next - column->texts);
        next = zero + 1;
    }
    column->text_bytes += bytes;
    return next == end;
}
