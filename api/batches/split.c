#include "api/batches/split.h"

#include "api/classes/vocabulary.h"
#include "api/input/columns/role_matcher.h"

[[gnu::always_inline]] static inline void copy_strided(char *to, const char *from, size_t rows,
                                                       size_t size, size_t stride)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * size, from + row * stride, size);
}

static bool copy_share(context *ctx, size_t rows, const table_column *all, size_t index,
                       table_column *own)
{
    const size_t width = all->width / all->sources.count, size = width * all->cell_size;
    const size_t stride = all->width * all->cell_size;
    *own = (table_column){.width = width,
                          .cell_size = all->cell_size,
                          .sent_as = all->sent_as,
                          .cells = context_allocate(ctx, rows, size)};
    if (!own->cells)
        return false;
    const char *from = (const char *)all->cells + index * size;
    if (size == sizeof(double))
        copy_strided(own->cells, from, rows, sizeof(double), stride);
    else if (size == sizeof(float))
        copy_strided(own->cells, from, rows, sizeof(float), stride);
    else if (size == sizeof(cutline_label))
        copy_strided(own->cells, from, rows, sizeof(cutline_label), stride);
    else
        copy_strided(own->cells, from, rows, size, stride);
    return name_list_extend(ctx, &own->sources, &(name_list){1, &all->sources.items[index]}) &&
           class_add_all(ctx, &own->levels, all->levels.items, all->levels.count);
}

/* A stored batch may have a plain column such as "prediction" beside its models. */
static bool is_no_model(const table *batch, role which)
{
    const name_list *names = &batch->columns[which].sources;
    const role other = which == ROLE_SCORES ? ROLE_PREDICTIONS : ROLE_SCORES;
    return names->count == 1 && batch->columns[other].sources.count > 1 &&
           usual_role((span){names->items[0], strlen(names->items[0])}) == which;
}

static bool split_role(context *ctx, table *batch, role which)
{
    table_column *all = &batch->columns[which];
    const size_t count = all->width == 0 || is_no_model(batch, which) ? 0 : all->sources.count;
    for (size_t i = 0; i < count; i++) {
        const char *name = all->sources.items[i];
        size_t known = table_find_model(batch, name);
        table_model *model =
            known < batch->model_count ? &batch->models[known] : table_add_model(ctx, batch, name);
        if (!model)
            return false;
        table_column *own = which == ROLE_SCORES ? &model->scores : &model->predictions;
        if (own->width || all->width % all->sources.count != 0)
            return problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH,
                               "The %s cannot be told apart by model. Give each a name of its own.",
                               roles[which].name);
        if (!copy_share(ctx, batch->rows, all, i, own))
            return false;
    }
    column_free_cells(ctx, all);
    all->width = 0;
    return true;
}

bool table_split_models(context *ctx, table *batch)
{
    if (batch->model_count == 0 &&
        !(split_role(ctx, batch, ROLE_SCORES) && split_role(ctx, batch, ROLE_PREDICTIONS)))
        return false;
    return batch->model_count >= 2 ||
           problem_set(&ctx->problem, PROBLEM_MISSING_COLUMN, NO_MODELS_DETAIL);
}
