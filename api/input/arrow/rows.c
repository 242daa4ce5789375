/* Finds each row's values, and hands them on in runs that are as long as can be. */
#include "api/input/arrow/rows.h"

#include "api/input/arrow/cells.h"

bool arrow_prepare_column(const builder *columns, column *target, const struct ArrowSchema *schema)
{
    const struct ArrowSchema *single = arrow_value_schema(schema);
    arrow_type type = arrow_type_of(single);
    if (type.kind >= ARROW_DICTIONARY)
        return column_refuse(target, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                             "is nested too deeply. Send one value per row, or one flat list.");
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

static bool claim_rows(column *target, size_t row, size_t count, size_t width)
{
    return column_set_width(target, row, width) && column_claim(target, row, row + count);
}

/* A null list does not show how many values it stands for. */
static bool skip_row(column *target, size_t row)
{
    return column_claim(target, row + 1, row + 1);
}

/* How many lists from the start of a range have one length and lie end to end. */
static size_t even_run(const arrow_array *lists, arrow_range range, arrow_range first_items)
{
    size_t count = 1;
    for (; count < range.count && !arrow_is_null(lists, range.first + count); count++) {
        arrow_range items = arrow_list(lists, range.first + count);
        if (items.count != first_items.count ||
            items.first != first_items.first + count * items.count)
            break;
    }
    return count;
}

static bool put_lists(column *target, size_t row, const arrow_array *lists, arrow_range range)
{
    const arrow_array values = arrow_child(lists, 0);
    for (size_t done = 0, count; done < range.count; done += count) {
        arrow_range rest = {range.first + done, range.count - done};
        count = 1;
        if (arrow_is_null(lists, rest.first)) {
            if (!skip_row(target, row + done))
                return false;
            continue;
        }
        arrow_range items = arrow_list(lists, rest.first);
        count = even_run(lists, rest, items);
        if (!claim_rows(target, row + done, count, items.count) ||
            !arrow_put_cells(target, (row + done) * items.count, &values,
                             (arrow_range){items.first, count * items.count}))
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
    size_t width = arrow_size_at(sizes, 1, index), next = 0;
    if (!claim_rows(target, row, 1, width))
        return false;
    for (size_t i = 0; i < width; i++) {
        bool is_given = next < placed.count && next < given.count &&
                        arrow_size_at(&places, 1, placed.first + next) == i;
        if (is_given ? !arrow_put_cells(target, row * width + i, &values,
                                        (arrow_range){given.first + next++, 1})
                     : !tensor_put(target, row * width + i, values.type.number,
                                   (const char *)&(double){}, 1))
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
    if (array->type.kind >= ARROW_LIST)
        return put_lists(target, first_row, array, range);
    return range.count == 0 || (claim_rows(target, first_row, range.count, 1) &&
                                arrow_put_cells(target, first_row, array, range));
}
