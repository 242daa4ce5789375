/* Frees what a table owns. */
#include "api/table.h"

void name_list_free(context *ctx, name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        context_free(ctx, names->items[i]);
    context_free(ctx, names->items);
    *names = (name_list){};
}

void table_free(context *ctx, table *batch)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        table_column *column = &batch->columns[which];
        context_free(ctx, column->cells);
        label_set_free(ctx, &column->levels);
        name_list_free(ctx, &column->sources);
    }
    name_list_free(ctx, &batch->ignored);
    *batch = (table){};
}
