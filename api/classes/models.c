#include "api/classes/models.h"

#include "api/classes/evidence.h"
#include "api/classes/ignore.h"
#include "api/classes/recode.h"
#include "api/classes/resolve.h"
#include "api/classes/unlabelled.h"
#include "api/classes/vocabulary.h"
#include "api/table/relabel.h"

/* The table as it would be with this model alone. It borrows every column. */
static table view_of(const table *batch, const table_model *model)
{
    table view = *batch;
    view.scores = model->scores;
    view.predictions = model->predictions;
    view.model_count = 0;
    view.sent_rows = nullptr;
    return view;
}

static bool blame(context *ctx, const table_model *model)
{
    return problem_add(&ctx->problem, " This concerns the model \"%.80s\".", model->name);
}

static bool remove_ignored(context *ctx, table *batch, const options *chosen)
{
    resolver r = {.ctx = ctx, .chosen = chosen, .stated = chosen->classes.count > 0};
    const label_set *levels = &batch->labels.levels;
    for (uint32_t code = 0; code < levels->count; code++) {
        if (options_has(chosen, OPTION_IGNORE_LABEL) ||
            !label_is_ignored(chosen, &levels->items[code]))
            continue;
        for (size_t m = 0; m < batch->model_count; m++) {
            table view = view_of(batch, &batch->models[m]);
            r.batch = &view;
            if (!check_default_padding(&r, code))
                return false;
        }
    }
    r.batch = batch;
    return remove_ignored_rows(&r);
}

/* A class that only one model predicts is a class for them all. */
static bool gather_predicted(context *ctx, const table *batch, label_set *predicted)
{
    bool done = true;
    for (size_t m = 0; done && m < batch->model_count; m++) {
        const table_column *column = &batch->models[m].predictions;
        if (column->width != 1)
            continue;
        size_t count = 0;
        label *found = context_allocate(ctx, column->levels.count, sizeof *found);
        done = found && find_used_labels(ctx, batch, column, found, &count) &&
               class_add_all(ctx, predicted, found, count);
        context_free(ctx, found);
    }
    return done;
}

typedef struct model_resolver {
    context *ctx;
    table *batch;
    const options *chosen;
    label_set predicted;
} model_resolver;

static bool copy_labels(const model_resolver *all, const table_column *labels, table_column *copy)
{
    context *ctx = all->ctx;
    const size_t cells = all->batch->rows * labels->width;
    *copy = (table_column){.width = labels->width,
                           .cell_size = labels->cell_size,
                           .cells = context_allocate(ctx, cells, labels->cell_size),
                           .named = labels->named};
    return copy->cells && memcpy(copy->cells, labels->cells, cells * labels->cell_size) &&
           name_list_extend(ctx, &copy->sources, &labels->sources) &&
           class_add_all(ctx, &copy->levels, labels->levels.items, labels->levels.count);
}

static void swap(table_column *a, table_column *b)
{
    const table_column held = *a;
    *a = *b;
    *b = held;
}

/* The leader is resolved in the table itself, whose labels it recodes. That may remove rows whose
 * labels are unknown, so `sent`, the labels as they were, meanwhile stands among the models. */
static bool resolve_leader(const model_resolver *all, table_model *leader, table_column *sent,
                           resolved_classes *resolved)
{
    table *batch = all->batch;
    swap(&leader->scores, &batch->scores);
    swap(&leader->predictions, &batch->predictions);
    swap(&leader->predictions, sent);
    const bool done = resolve_classes(all->ctx, batch, all->chosen, &all->predicted, resolved);
    swap(&leader->predictions, sent);
    swap(&leader->predictions, &batch->predictions);
    swap(&leader->scores, &batch->scores);
    return done || blame(all->ctx, leader);
}

static bool resolve_follower(const model_resolver *all, table_model *model,
                             const table_column *sent, resolved_classes *resolved)
{
    table view = view_of(all->batch, model);
    const bool done = copy_labels(all, sent, &view.labels) &&
                      (resolve_classes(all->ctx, &view, all->chosen, &all->predicted, resolved) ||
                       blame(all->ctx, model));
    model->scores = view.scores;
    model->predictions = view.predictions;
    table_column_free(all->ctx, &view.labels);
    return done;
}

static bool refuse_classes(context *ctx, const table_model *model, const resolved_classes *own,
                           const table_model *leader, const resolved_classes *common)
{
    const char *const *tasks = option_describe(OPTION_TASK)->choices;
    return problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH,
                       "The model \"%.80s\" is %s over %.200s, but \"%.80s\" is %s over %.200s. "
                       "Send both in one form, or settle it with `task` and `classes`.",
                       model->name, tasks[own->task], list_labels(&own->classes).text, leader->name,
                       tasks[common->task], list_labels(&common->classes).text);
}

/* Gives the common index of each of a model's classes. False if the two cannot be reconciled. */
static bool map_classes(const table_model *model, const resolved_classes *own,
                        const resolved_classes *common, uint32_t *map)
{
    const bool scored = model->scores.width > 0;
    bool fits = own->task == common->task && (!scored || own->transform == common->transform);
    if (!fits || own->task == CUTLINE_BINARY)
        return fits;
    /* Rows of labels have been arranged by one model's classes, so there the order must agree. */
    const bool multilabel = own->task == CUTLINE_MULTILABEL;
    for (uint32_t k = 0; k < own->classes.count; k++) {
        map[k] = class_find(&common->classes, &own->classes.items[k]);
        fits &= multilabel ? map[k] == k : map[k] != LABEL_ABSENT;
    }
    return fits && (!scored || own->classes.count == common->classes.count);
}

static bool conform(const model_resolver *all, table_model *model, const resolved_classes *own,
                    const table_model *leader, resolved_classes *common)
{
    context *ctx = all->ctx;
    const size_t rows = all->batch->rows, classes = own->classes.count;
    uint32_t *map = context_allocate(ctx, classes, sizeof *map);
    bool done = map && (map_classes(model, own, common, map) ||
                        refuse_classes(ctx, model, own, leader, common));
    if (done && own->task == CUTLINE_MULTICLASS) {
        table_column *scores = &model->scores, *predictions = &model->predictions;
        column_make_writable(all->batch, scores);
        column_make_writable(all->batch, predictions);
        if (predictions->width)
            relabel_by_map((label_cells){predictions->cells, rows, predictions->cell_size}, map,
                           classes);
        done = !scores->width ||
               reorder_columns(ctx, scores->cells, scores->cell_size, rows, classes, map);
    }
    context_free(ctx, map);
    common->zero_assumed |= own->zero_assumed;
    common->column_unused |= own->column_unused;
    return done;
}

/* The first of those with the most scores in a row, since those show the most classes. */
static size_t leading_model(const table *batch)
{
    size_t leader = 0;
    for (size_t m = 1; m < batch->model_count; m++)
        leader = batch->models[m].scores.width > batch->models[leader].scores.width ? m : leader;
    return leader;
}

bool resolve_models(context *ctx, table *batch, const options *chosen, resolved_classes *resolved)
{
    model_resolver all = {ctx, batch, chosen, {}};
    table_model *leader = &batch->models[leading_model(batch)];
    table_column sent = {};
    bool done = remove_unlabelled(ctx, batch, chosen) && remove_ignored(ctx, batch, chosen) &&
                gather_predicted(ctx, batch, &all.predicted) &&
                copy_labels(&all, &batch->labels, &sent) &&
                resolve_leader(&all, leader, &sent, resolved);
    for (table_model *model = batch->models; done && model < batch->models + batch->model_count;
         model++) {
        resolved_classes own = {};
        done = model == leader || (resolve_follower(&all, model, &sent, &own) &&
                                   conform(&all, model, &own, leader, resolved));
        label_set_free(ctx, &own.classes);
    }
    table_column_free(ctx, &sent);
    label_set_free(ctx, &all.predicted);
    return done;
}
