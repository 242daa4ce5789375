/* Reads the shapes of labels, scores and predictions together. */
#include "api/classes/shape.h"

#include <math.h>
#include <stdio.h>

/* ---- Shapes --------------------------------------------------------------------------------- */

static size_t cells_from(const row_shape *shape, size_t first_axis)
{
    size_t cells = 1;
    for (size_t axis = first_axis; axis < shape->rank; axis++)
        cells *= shape->extents[axis];
    return cells;
}

size_t shape_cells(const row_shape *shape)
{
    return cells_from(shape, 0);
}

/* Without its axes of length 1, and without the axis `left_out` if it has that. */
static row_shape squeezed(const row_shape *shape, size_t left_out)
{
    row_shape rest = {};
    for (size_t axis = 0; axis < shape->rank; axis++)
        if (axis != left_out && shape->extents[axis] != 1)
            rest.extents[rest.rank++] = shape->extents[axis];
    return rest;
}

size_t shape_long_axes(const row_shape *shape)
{
    return squeezed(shape, SIZE_MAX).rank;
}

static bool matches_without(const row_shape *shape, size_t left_out, const row_shape *other)
{
    row_shape a = squeezed(shape, left_out), b = squeezed(other, SIZE_MAX);
    return memcmp(&a, &b, sizeof a) == 0;
}

bool shapes_match(const row_shape *a, const row_shape *b)
{
    return matches_without(a, SIZE_MAX, b);
}

shape_text describe_shape(const row_shape *shape)
{
    shape_text made;
    char *at = stpcpy(made.text, "(rows"), *end = made.text + sizeof made.text;
    for (size_t axis = 0; axis < shape->rank; axis++)
        at += snprintf(at, (size_t)(end - at), ", %zu", shape->extents[axis]);
    stpcpy(at, ")");
    return made;
}

/* ---- What the labels hold ------------------------------------------------------------------- */

static bool has_names(const label_set *levels)
{
    for (size_t i = 0; i < levels->count; i++)
        if (levels->items[i].kind == LABEL_TEXT)
            return true;
    return false;
}

/* Rows of 0 and 1 may hold -1 for "unsure", and soft labels, but never a 2. */
static bool has_indices(const label_set *levels)
{
    bool beyond_bits = false;
    for (size_t i = 0; i < levels->count; i++) {
        const label *value = &levels->items[i];
        if (value->kind == LABEL_TEXT || value->number != floor(value->number))
            return false;
        beyond_bits |= value->number >= 2;
    }
    return beyond_bits;
}

typedef struct line_counts {
    size_t lines, one_hot;
} line_counts;

/* Looks at the first lines of labels that run along the axis. */
static line_counts count_one_hot(const array_shapes *shapes, size_t axis)
{
    constexpr size_t MOST_LINES = 1024;
    size_t length = shapes->labels->extents[axis], stride = cells_from(shapes->labels, axis + 1);
    size_t lines = shapes->rows * shape_cells(shapes->labels) / length;
    line_counts found = {lines < MOST_LINES ? lines : MOST_LINES, 0};
    for (size_t line = 0; line < found.lines; line++) {
        const cutline_label *codes =
            shapes->codes + line / stride * stride * length + line % stride;
        size_t ones = 0, zeros = 0;
        for (size_t i = 0; i < length && ones + zeros == i; i++) {
            if (codes[i * stride] >= shapes->levels->count)
                break;
            const label *value = &shapes->levels->items[codes[i * stride]];
            ones += value->number == 1;
            zeros += value->number == 0 && value->kind != LABEL_TEXT;
        }
        found.one_hot += ones == 1 && zeros == length - 1;
    }
    return found;
}

/* ---- The rule ------------------------------------------------------------------------------- */

static bool is_like_labels(const array_shapes *shapes, const row_shape *other)
{
    return !other || shapes_match(other, shapes->labels);
}

/* A matrix of labels is one-hot or multilabel, unless it cannot be or `task` says that it is not.
 */
static row_meaning meaning_of_matrix(const array_shapes *shapes, const options *chosen)
{
    if (options_ask_for(chosen, CUTLINE_MULTILABEL))
        return has_names(shapes->levels) ? ROW_LISTS_CLASSES : ROW_IS_A_CASE;
    size_t width = shape_cells(shapes->labels);
    if (width == 1 || !is_like_labels(shapes, shapes->scores) ||
        !is_like_labels(shapes, shapes->predictions) ||
        (shapes->scores && !options_ask_for(chosen, CUTLINE_BINARY)))
        return ROW_IS_A_CASE;
    if (!options_has(chosen, OPTION_TASK))
        return has_indices(shapes->levels) ? ROW_HOLDS_CASES : ROW_IS_A_CASE;

    /* A slip in one row of one-hot labels must be refused, and not turn them all into masks. */
    line_counts rows = count_one_hot(shapes, 0);
    bool one_hot = 2 * rows.one_hot >= rows.lines && (options_ask_for(chosen, CUTLINE_MULTICLASS) ||
                                                      width == 2 || chosen->positive.count);
    return one_hot ? ROW_IS_A_CASE : ROW_HOLDS_CASES;
}

static void set_class_axis(const row_shape *shape, size_t axis, row_layout *found)
{
    found->classes = shape->extents[axis];
    found->class_stride = cells_from(shape, axis + 1);
}

static bool refuse_shapes(context *ctx, const array_shapes *shapes)
{
    return problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH,
                       "The labels have the shape %s, and the scores %s. Send scores of the "
                       "labels' shape, or with one more axis for the classes.",
                       describe_shape(shapes->labels).text, describe_shape(shapes->scores).text);
}

/* As in NumPy: 0 is the axis of the rows, and -1 the last. */
static bool use_stated_axis(context *ctx, const array_shapes *shapes, const options *chosen,
                            row_layout *found)
{
    const row_shape *shape = shapes->scores ? shapes->scores : shapes->labels;
    double stated = chosen->class_axis, rank = (double)shape->rank;
    double axis = stated < 0 ? rank + stated : stated - 1;
    if (axis < 0 || axis >= rank || axis != floor(axis))
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`class_axis` is %g, but the shape is %s. Name an axis after the first, "
                           "counting from 0, or from -1 for the last.",
                           stated, describe_shape(shape).text);
    set_class_axis(shape, (size_t)axis, found);
    if (matches_without(shape, (size_t)axis, shapes->labels))
        return true;
    found->labels_per_class = true;
    if (!shapes->scores || shapes_match(shape, shapes->labels))
        return true;
    refuse_shapes(ctx, shapes);
    return problem_add(&ctx->problem, " That axis is not the one that `class_axis` names.");
}

static bool find_class_axis(context *ctx, const array_shapes *shapes, row_layout *found)
{
    size_t first = SIZE_MAX;
    for (size_t axis = 0; axis < shapes->scores->rank; axis++) {
        if (!matches_without(shapes->scores, axis, shapes->labels))
            continue;
        if (first != SIZE_MAX)
            return problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH,
                               "In scores of the shape %s, the classes could lie along two axes. "
                               "Set `class_axis=%zu` or `class_axis=%zu`.",
                               describe_shape(shapes->scores).text, first + 1, axis + 1);
        first = axis;
    }
    if (first == SIZE_MAX)
        return refuse_shapes(ctx, shapes);
    set_class_axis(shapes->scores, first, found);
    return true;
}

/* Pooling the cells of one-hot or multilabel arrays would count every case once for each class. */
static bool check_is_mask(context *ctx, const array_shapes *shapes, const options *chosen)
{
    constexpr size_t LEAST_LINES = 32;
    const row_shape *shape = shapes->labels;
    bool per_class = options_ask_for(chosen, CUTLINE_MULTILABEL);
    for (size_t axis = 0; axis < shape->rank && !options_ask_for(chosen, CUTLINE_BINARY); axis++) {
        line_counts found =
            shape->extents[axis] > 1 ? count_one_hot(shapes, axis) : (line_counts){};
        per_class |= found.lines >= LEAST_LINES && found.one_hot == found.lines;
    }
    return !per_class ||
           problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH,
                       "Labels of the shape %s seem to have a value for each class. Name that axis "
                       "in `class_axis`, or set `task=binary` if each value is a case.",
                       describe_shape(shape).text);
}

static bool find_ragged_layout(context *ctx, const array_shapes *shapes, const options *chosen,
                               row_layout *found)
{
    if (options_ask_for(chosen, CUTLINE_MULTILABEL)) {
        found->meaning = ROW_LISTS_CLASSES;
        return true;
    }
    const row_shape *scores = shapes->scores;
    if (scores && scores->rank > shapes->labels->rank)
        found->classes = scores->extents[scores->rank - 1];
    bool last_axis = !options_has(chosen, OPTION_CLASS_AXIS) || chosen->class_axis == -1 ||
                     (scores && chosen->class_axis == (double)scores->rank);
    return (found->classes > 0 && last_axis) ||
           problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH,
                       "Where rows differ in length, the classes must lie along the last axis of "
                       "the scores. Give every case one score for each class.");
}

bool find_row_layout(context *ctx, const array_shapes *shapes, const options *chosen,
                     row_layout *found)
{
    *found = (row_layout){ROW_HOLDS_CASES, .classes = 1, .class_stride = 1};
    if (shapes->ragged)
        return find_ragged_layout(ctx, shapes, chosen, found);

    const row_shape *labels = shapes->labels, *scores = shapes->scores;
    bool stated = options_has(chosen, OPTION_CLASS_AXIS);
    if (stated && !use_stated_axis(ctx, shapes, chosen, found))
        return false;
    bool matrices = labels->rank == 1 && (!scores || scores->rank <= 1);
    bool one_case = shape_cells(labels) == (found->labels_per_class ? found->classes : 1);
    if (one_case || (matrices && !stated)) {
        found->meaning = matrices && !stated ? meaning_of_matrix(shapes, chosen) : ROW_IS_A_CASE;
        return true;
    }
    if (!is_like_labels(shapes, shapes->predictions))
        return problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH,
                           "The labels have the shape %s, and the predictions %s. Send one "
                           "prediction for each label.",
                           describe_shape(labels).text, describe_shape(shapes->predictions).text);
    if (stated)
        return true;
    return is_like_labels(shapes, scores) ? check_is_mask(ctx, shapes, chosen)
                                          : find_class_axis(ctx, shapes, found);
}
