#include "api/input/memory/columns.h"

#include "api/input/arrow/stream.h"

bool memory_add_columns(builder *columns, const memory_table *input)
{
    size_t position = 0;
    for (size_t i = 0; i < input->count; i++) {
        const memory_column *next = &input->columns[i];
        if (!(next->role == ROLE_COUNT
                  ? builder_add(columns, next->name, ++position)
                  : builder_add_given(columns, next->name, next->role, next->member)))
            return false;
    }
    return input->frame || builder_check_roles(columns);
}

static bool fill(const builder *columns, column *target, const memory_column *source)
{
    if (target->role == ROLE_IGNORED)
        return true;
    if (source->stream)
        return arrow_read_column(columns, target, source->stream);
    if (!source->array.type)
        return column_refuse(target, SIZE_MAX, PROBLEM_MISSING_COLUMN, "has no values.");
    return array_fill(target, &source->array, columns->used[target->role].count == 1);
}

bool memory_read_columns(builder *columns, const memory_table *input)
{
    if (!memory_add_columns(columns, input) ||
        (input->frame && !arrow_read_frame(columns, input->frame)))
        return false;
    for (size_t i = 0; i < input->count; i++)
        if (!fill(columns, columns->all.items[i], &input->columns[i]))
            return false;
    return true;
}
