/* Views of a table's columns, and the changes made to them in place. */
#include "server/store/view.h"

#include <string.h>

column_view view_of(table *batch, role which)
{
    table_column *column = &batch->columns[which];
    return (column_view){column->width, column->cell_size, column->cells,
                         role_has_levels(which) ? &column->levels : nullptr};
}

void view_install(table *batch, role which, column_view view)
{
    table_column *column = &batch->columns[which];
    column->width = view.width;
    column->cell_size = view.value_bytes;
    column->cells = view.values;
}

static uint32_t index_at(column_view view, size_t i)
{
    const void *values = view.values;
    return view.value_bytes == sizeof(uint32_t) ? ((const uint32_t *)values)[i]
                                                : ((const cutline_label *)values)[i];
}

static void set_index(column_view view, size_t i, uint32_t index)
{
    void *values = view.values;
    if (view.value_bytes == sizeof(uint32_t))
        ((uint32_t *)values)[i] = index;
    else
        ((cutline_label *)values)[i] = (cutline_label)index;
}

void view_mark_used(column_view view, size_t count, uint32_t *used)
{
    for (size_t i = 0; i < count; i++)
        used[index_at(view, i)] = true;
}

bool view_recode(column_view view, size_t count, const uint32_t *map, size_t map_length)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index = index_at(view, i);
        if (index >= map_length)
            return false;
        set_index(view, i, map[index]);
    }
    return true;
}

bool append_name(context *ctx, name_list *names, size_t *capacity, const char *name)
{
    char **items = context_reserve(ctx, names->items, capacity, names->count + 1, sizeof *items);
    if (!items)
        return false;
    names->items = items;
    items[names->count] = context_string(ctx, name, strlen(name));
    return items[names->count] && ++names->count;
}

void widen_floats(char *values, size_t count)
{
    while (count-- > 0) { /* from the end, where no float is left to overwrite */
        float narrow;
        memcpy(&narrow, values + count * sizeof narrow, sizeof narrow);
        double wide = narrow;
        memcpy(values + count * sizeof wide, &wide, sizeof wide);
    }
}
