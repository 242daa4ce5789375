/* Finds each row's values, and hands them on in runs that are as long as can be. */
#include "api/input/arrow/rows.h"

#include "api/input/arrow/cells.h"
#include "api/input/columns/nested.h"

bool arrow_prepare_column(const builder *columns, column *target, const struct ArrowSchema *schema)
{
    size_t rank;
    const struct ArrowSchema *single = arrow_value_schema(schema, &rank);
    arrow_type type = arrow_type_of(single);
    if (type.kind >= ARROW_DICTIONARY || rank > MAX_ROW_AXES)
        return column_refuse(target, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                             "is nested too deeply. Send single values, or plain lists of them.");
    if (type.kind == ARROW_UNSUPPORTED)
        return column_refuse(target, SIZE_MAX, PROBLEM_UNSUPPORTED_FORMAT,
                             "has %s (Arrow's type \"%.20s\"). Send numbers, booleans, text, "
                             "times, or lists of them.",
                             strcmp(single->format, "+s") == 0 ? "structs" : "other values",
                             single->format);
    if (type.kind == ARROW_NUMBER)
        tensor_prepare(target, type.number, columns->used[target->role].count == 1);
    return true;
}

/* A null list does not show how many values it stands for. */
static bool skip_row(column *target, size_t row)
{
    return column_claim(target, row + 1, row + 1);
}

/* How many lists from the start of a range have one length and lie end to end. */
static size_t even_run(const arrow_array *lists, arrow_range range, arrow_range first_items)
{
    if (lists->type.kind == ARROW_FIXED_LIST)
        return arrow_valid_run(lists, range);
    size_t count = 1;
    for (; count < range.count && !arrow_is_null(lists, range.first + count); count++) {
        arrow_range items = arrow_list(lists, range.first + count);
        if (items.count != first_items.count ||
            items.first != first_items.first + count * items.count)
            break;
    }
    return count;
}

/* Rows of one shape, whose single values lie end to end. */
typedef struct block {
    row_shape shape;
    arrow_array values;
    arrow_range range;
} block;

/* False if the rows are no such block. */
static bool flatten(const arrow_array *lists, arrow_range rows, block *out)
{
    for (*out = (block){.values = *lists, .range = rows}; arrow_is_list(out->values.type.kind);) {
        const arrow_range range = out->range;
        arrow_range items = {};
        if (range.count > 0) {
            items = arrow_list(&out->values, range.first);
            if (arrow_is_null(&out->values, range.first) ||
                even_run(&out->values, range, items) != range.count)
                return false;
        }
        out->shape.extents[out->shape.rank++] = items.count;
        out->range = (arrow_range){items.first, range.count * items.count};
        out->values = arrow_child(&out->values, 0);
    }
    return true;
}

static bool put_block(column *target, size_t first_row, size_t rows, const block *source)
{
    const size_t width = source->range.count / rows;
    for (size_t done = 0; done < rows; done++) {
        size_t row = first_row + done, cell;
        column *holder;
        if (!column_begin_nested_row(target, row, &source->shape, &holder, &cell))
            return false;
        if (holder == target) /* it is not ragged, so all the rows can go in at once */
            return column_claim(target, row, row + rows) &&
                   arrow_put_cells(target, cell, &source->values, source->range);
        if (!arrow_put_cells(holder, cell, &source->values,
                             (arrow_range){source->range.first + done * width, width}))
            return problem_locate(&target->in->ctx->problem, nullptr, (int64_t)row, -1);
    }
    return true;
}

static bool put_even_lists(column *target, size_t row, const arrow_array *lists, arrow_range range)
{
    block source;
    if (flatten(lists, range, &source))
        return put_block(target, row, range.count, &source);
    for (size_t i = 0; i < range.count; i++) {
        if (!flatten(lists, (arrow_range){range.first + i, 1}, &source))
            return column_refuse(target, row + i, PROBLEM_SHAPE_MISMATCH,
                                 "has a row whose inner lists are null or differ in length. Give "
                                 "the lists within a row one length.");
        if (!put_block(target, row + i, 1, &source))
            return false;
    }
    return true;
}

static bool put_lists(column *target, size_t row, const arrow_array *lists, arrow_range range)
{
    for (size_t done = 0, count; done < range.count; done += count ? count : 1) {
        arrow_range rest = {range.first + done, range.count - done};
        count = arrow_is_null(lists, rest.first)
                    ? 0
                    : even_run(lists, rest, arrow_list(lists, rest.first));
        if (count ? !put_even_lists(target, row + done, lists, (arrow_range){rest.first, count})
                  : !skip_row(target, row + done))
            return false;
    }
    return true;
}

/* ---- Spark's vectors ------------------------------------------------------------------------ */

static bool refuse_vector(const column *target, size_t row)
{
    return column_refuse(target, row, PROBLEM_INVALID_VALUE,
                         "has a sparse vector whose indices do not fit its size or its values.");
}

static bool put_sparse(column *target, size_t row, const arrow_array *members, size_t index)
{
    const arrow_array *sizes = &members[VECTOR_SIZE];
    for (size_t i = VECTOR_SIZE; i < VECTOR_MEMBERS; i++)
        if (arrow_is_null(&members[i], index))
            return refuse_vector(target, row);
    const arrow_array places = arrow_child(&members[VECTOR_INDICES], 0),
                      values = arrow_child(&members[VECTOR_VALUES], 0);
    arrow_range placed = arrow_list(&members[VECTOR_INDICES], index),
                given = arrow_list(&members[VECTOR_VALUES], index);
    size_t width = arrow_size_at(sizes, 1, index), next = 0, cell;
    column *holder;
    if (!context_allows(target->in->ctx, LIMIT_classes, width) ||
        !column_begin_nested_row(target, row, &(row_shape){1, {width}}, &holder, &cell))
        return false;
    for (size_t i = 0; i < width; i++) {
        bool is_given = next < placed.count && next < given.count &&
                        arrow_size_at(&places, 1, placed.first + next) == i;
        if (is_given
                ? !arrow_put_cells(holder, cell + i, &values,
                                   (arrow_range){given.first + next++, 1})
                : !tensor_put(holder, cell + i, values.type.number, (const char *)&(double){}, 1))
            return false;
    }
    return (next == placed.count && next == given.count) || refuse_vector(target, row);
}

static bool put_vectors(column *target, size_t row, const arrow_array *vectors, arrow_range range)
{
    arrow_array members[VECTOR_MEMBERS];
    for (size_t i = 0; i < VECTOR_MEMBERS; i++)
        members[i] = arrow_child(vectors, i);
    const size_t shift = (size_t)vectors->data->offset; /* which applies to the members too */
    for (size_t done = 0, dense; done < range.count; done += dense ? dense : 1) {
        size_t index = range.first + done;
        dense = 0;
        while (done + dense < range.count && !arrow_is_null(vectors, index + dense) &&
               arrow_size_at(&members[VECTOR_TYPE], 1, shift + index + dense) == 1)
            dense++;
        bool put;
        if (dense)
            put = put_lists(target, row + done, &members[VECTOR_VALUES],
                            (arrow_range){shift + index, dense});
        else if (arrow_is_null(vectors, index))
            put = skip_row(target, row + done);
        else
            put = put_sparse(target, row + done, members, shift + index);
        if (!put)
            return false;
    }
    return true;
}

bool arrow_put_rows(column *target, size_t first_row, const arrow_array *array, arrow_range range)
{
    if (array->type.kind == ARROW_SPARK_VECTOR)
        return put_vectors(target, first_row, array, range);
    if (arrow_is_list(array->type.kind))
        return put_lists(target, first_row, array, range);
    return range.count == 0 || (column_set_width(target, first_row, 1) &&
                                column_claim(target, first_row, first_row + range.count) &&
                                arrow_put_cells(target, first_row, array, range));
}
