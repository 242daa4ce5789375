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
    context_free(ctx, batch->labels.codes);
    label_set_free(ctx, &batch->labels.values);
    context_free(ctx, batch->predictions.codes);
    label_set_free(ctx, &batch->predictions.values);
    context_free(ctx, batch->scores.values);
    context_free(ctx, batch->scores.values_f32);
    context_free(ctx, batch->weights);
    context_free(ctx, batch->counts);
    context_free(ctx, batch->groups);
    label_set_free(ctx, &batch->group_values);
    for (role which = 0; which < ROLE_COUNT; which++)
        name_list_free(ctx, &batch->sources[which]);
    name_list_free(ctx, &batch->ignored);
    *batch = (table){};
}
