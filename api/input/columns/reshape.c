/* Moves cells as the rule in api/classes/shape.h says. Where classes lie along the last axis and
 * rows have one length, no cell moves. */
#include "api/input/columns/reshape.h"

#include "api/input/columns/class_sets.h"
#include "api/input/columns/nested.h"
#include "api/input/scan/bytes.h"

static bool is_used(const column *source)
{
    return source->role != ROLE_IGNORED;
}

/* ---- One case in each row ------------------------------------------------------------------- */

static bool check_one_case(column *source)
{
    if (source->nested->items)
        return column_refuse_ragged(source);
    if (shape_long_axes(&source->nested->shape) > 1)
        return column_refuse(source, 0, PROBLEM_SHAPE_MISMATCH,
                             "is nested too deeply for its labels: it has the shape %s. Send one "
                             "value per row, or one flat array.",
                             describe_shape(&source->nested->shape).text);
    return column_set_width(source, 0, source->width);
}

/* ---- Classes along an inner axis ------------------------------------------------------------ */

/* From classes x cases to cases x classes, in tiles whose writes stay in the cache. */
ALWAYS_INLINE void transpose(char *to, const char *from, size_t classes, size_t cases, size_t size)
{
    constexpr size_t TILE = 64;
    for (size_t first = 0; first < cases; first += TILE) {
        size_t end = first + TILE < cases ? first + TILE : cases;
        for (size_t k = 0; k < classes; k++)
            for (size_t i = first; i < end; i++)
                memcpy(to + (i * classes + k) * size, from + (k * cases + i) * size, size);
    }
}

static bool move_classes_last(column *source, const row_layout *layout)
{
    context *ctx = source->in->ctx;
    size_t classes = layout->classes, cases = layout->class_stride, size = source->cell_size;
    if (classes == 1 || cases == 1)
        return true;
    column_own_cells(source);
    char *copy = context_allocate(ctx, classes * cases, size), *block = source->cells;
    if (!copy)
        return false;
    for (char *end = block + source->rows * source->width * size; block < end;
         block += classes * cases * size) {
        memcpy(copy, block, classes * cases * size);
        if (size == sizeof(double))
            transpose(block, copy, classes, cases, sizeof(double));
        else if (size == sizeof(float))
            transpose(block, copy, classes, cases, sizeof(float));
        else
            transpose(block, copy, classes, cases, sizeof(cutline_label));
    }
    context_free(ctx, copy);
    return true;
}

/* ---- Many cases in each row ----------------------------------------------------------------- */

typedef struct flattening {
    const column *labels;
    row_layout layout;
    size_t cases; /* in all rows */
} flattening;

static bool is_missing_row(row_extent extent)
{
    return extent.length == COLUMN_MISSING;
}

static size_t cells_per_case(const flattening *job, const column *source)
{
    bool per_class = source->role == ROLE_SCORES ||
                     (job->layout.labels_per_class && roles[source->role].per_class);
    return per_class ? job->layout.classes : 1;
}

/* A row with no labels at all stands as one missing case. */
static size_t cases_in_row(const flattening *job, size_t row)
{
    row_extent extent = column_row_extent(job->labels, row);
    return is_missing_row(extent) ? 1 : extent.length / cells_per_case(job, job->labels);
}

/* As a sentence's group, or an image's weight. */
static bool has_one_value_per_row(const column *source)
{
    return !roles[source->role].per_class && !source->nested->items && source->width == 1;
}

static bool copy_row(const flattening *job, const column *source, size_t row, char *to)
{
    const column *holder = source->nested->items ? source->nested->items : source;
    size_t size = holder->cell_size, cells = cases_in_row(job, row) * cells_per_case(job, source);
    row_extent extent = column_row_extent(source, row);
    const char *from = holder->cells;
    if (has_one_value_per_row(source))
        for (size_t i = 0; i < cells; i++)
            memcpy(to + i * size, from + row * size, size);
    else if (is_missing_row(extent) || is_missing_row(column_row_extent(job->labels, row)))
        memset(to, 0xFF, cells * size);
    else if (extent.length != cells)
        return column_refuse(source, row, PROBLEM_SHAPE_MISMATCH,
                             "has a row of %u values where its %zu labels need %zu.", extent.length,
                             cases_in_row(job, row), cells);
    else if (cells > 0)
        memcpy(to, from + extent.first * size, cells * size);
    return true;
}

static bool gather_cases(const flattening *job, column *source)
{
    context *ctx = source->in->ctx;
    size_t width = cells_per_case(job, source);
    size_t case_size = width * (source->nested->items ? source->nested->items : source)->cell_size;
    char *cells = context_allows(ctx, LIMIT_scores, job->cases * width)
                      ? context_allocate(ctx, job->cases, case_size)
                      : nullptr;
    for (size_t row = 0, done = 0; cells && row < source->rows; done += cases_in_row(job, row++))
        if (!copy_row(job, source, row, cells + done * case_size)) {
            context_free(ctx, cells);
            return false;
        }
    if (cells && job->labels->first_missing != SIZE_MAX)
        source->first_missing = 0; /* which the next call makes exact */
    if (cells)
        column_replace_cells(source, cells, job->cases, width);
    return cells;
}

static bool flatten(const flattening *job, column *source)
{
    size_t width = cells_per_case(job, source);
    row_shape shape = column_shape(source), of_labels = column_shape(job->labels);
    bool regular = !source->nested->items && !job->labels->nested->items;
    /* The rule has seen the first column of each of its own roles, and this may be another. */
    bool fits = regular && source->rows * source->width == job->cases * width &&
                (width > 1 || job->layout.labels_per_class || shapes_match(&shape, &of_labels));
    if (fits) {
        if (width > 1 && !move_classes_last(source, &job->layout))
            return false;
        column_replace_cells(source, source->cells, job->cases, width);
    } else if (regular && !has_one_value_per_row(source)) {
        return column_refuse(source, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                             "has the shape %s, and the labels %s. Send a value for each label.",
                             describe_shape(&shape).text, describe_shape(&of_labels).text);
    } else if (!gather_cases(job, source)) {
        return false;
    }
    return column_set_width(source, SIZE_MAX, width);
}

static bool flatten_all(builder *columns, column *labels, row_layout layout, size_t *rows)
{
    flattening job = {labels, layout, 0};
    for (size_t row = 0; row < labels->rows; row++)
        job.cases += cases_in_row(&job, row);
    if (job.cases == 0)
        return problem_set(&columns->in.ctx->problem, PROBLEM_NO_ROWS,
                           "Every row of labels is empty. Send at least one label.");
    for (size_t i = 0; i < columns->all.count; i++) {
        column *source = columns->all.items[i];
        if (is_used(source) && source != labels && !flatten(&job, source))
            return false;
    }
    *rows = job.cases;
    return flatten(&job, labels); /* last, since the others are measured by it */
}

/* ---- The choice ----------------------------------------------------------------------------- */

/* Several columns of a role are its classes, except that in a comparison they are models. */
static const row_shape *shape_of_role(const builder *columns, role which, row_shape *shape)
{
    const column_list *used = &columns->used[which];
    if (used->count == 0)
        return nullptr;
    bool models = role_may_hold_models(&columns->in, which) &&
                  (columns->in.comparing || used->items[0]->width > 1);
    bool joined = used->count > 1 && !models;
    *shape = joined ? (row_shape){1, {used->count}} : column_shape(used->items[0]);
    return shape;
}

static bool find_layout(const builder *columns, const column *labels, row_layout *layout)
{
    const column *holder = labels->nested->items ? labels->nested->items : labels;
    const column_list *predictions = &columns->used[ROLE_PREDICTIONS];
    const options *chosen = columns->in.chosen;
    bool has_task = options_has(chosen, OPTION_TASK);
    /* Predicted sets may differ in size where the true ones happen not to. */
    const bool may_be_sets = options_ask_for(chosen, CUTLINE_MULTILABEL) &&
                             (predictions->count == 1 || columns->in.comparing);
    bool ragged = labels->nested->items;
    for (size_t i = 0; may_be_sets && i < predictions->count; i++)
        ragged |= predictions->items[i]->nested->items != nullptr;
    *layout = (row_layout){ROW_IS_A_CASE, .classes = 1, .class_stride = 1};
    if (columns->used[ROLE_LABELS].count > 1 || (ragged && !has_task))
        return true;
    row_shape shapes[3];
    array_shapes sent = {shape_of_role(columns, ROLE_LABELS, &shapes[0]),
                         shape_of_role(columns, ROLE_SCORES, &shapes[1]),
                         shape_of_role(columns, ROLE_PREDICTIONS, &shapes[2]),
                         ragged,
                         holder->cells,
                         &holder->labels,
                         labels->rows};
    return find_row_layout(columns->in.ctx, &sent, chosen, layout);
}

bool reshape_columns(builder *columns, size_t *rows)
{
    const column_list *labels = &columns->used[ROLE_LABELS];
    row_layout layout = {};
    if (labels->count > 0 && !find_layout(columns, labels->items[0], &layout))
        return false;
    if (layout.meaning == ROW_HOLDS_CASES)
        return flatten_all(columns, labels->items[0], layout, rows);
    if (layout.meaning == ROW_LISTS_CLASSES && !spell_out_class_sets(columns))
        return false;
    for (size_t i = 0; i < columns->all.count; i++)
        if (is_used(columns->all.items[i]) && !check_one_case(columns->all.items[i]))
            return false;
    return true;
}
