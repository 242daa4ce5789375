/* Views of a table's columns, and the changes made to them in place. */
#include "server/store/view.h"

#include <string.h>

static column_view view_if_present(void *values, size_t width, size_t value_bytes,
                                   label_set *labels)
{
    return values ? (column_view){width, value_bytes, values, labels} : (column_view){};
}

static column_view view_of_classes(class_column *classes)
{
    return view_if_present(classes->codes, classes->width, sizeof *classes->codes,
                           &classes->values);
}

column_view view_of(table *batch, role which)
{
    const score_column *scores = &batch->scores;
    const column_view views[ROLE_COUNT] = {
        [ROLE_LABELS] = view_of_classes(&batch->labels),
        [ROLE_SCORES] =
            scores->values
                ? view_if_present(scores->values, scores->width, sizeof(double), nullptr)
                : view_if_present(scores->values_f32, scores->width, sizeof(float), nullptr),
        [ROLE_PREDICTIONS] = view_of_classes(&batch->predictions),
        [ROLE_WEIGHTS] = view_if_present(batch->weights, 1, sizeof *batch->weights, nullptr),
        [ROLE_COUNTS] = view_if_present(batch->counts, 1, sizeof *batch->counts, nullptr),
        [ROLE_GROUPS] =
            view_if_present(batch->groups, 1, sizeof *batch->groups, &batch->group_values),
    };
    return views[which];
}

void view_install(table *batch, role which, column_view view)
{
    void *values = view.values;
    if (which == ROLE_SCORES) {
        bool wide = view.value_bytes == sizeof(double);
        batch->scores.width = view.width;
        batch->scores.values = wide ? values : nullptr;
        batch->scores.values_f32 = wide ? nullptr : values;
    } else if (which == ROLE_GROUPS) {
        batch->groups = values;
    } else if (which == ROLE_WEIGHTS || which == ROLE_COUNTS) {
        *(which == ROLE_WEIGHTS ? &batch->weights : &batch->counts) = values;
    } else {
        class_column *classes = which == ROLE_LABELS ? &batch->labels : &batch->predictions;
        classes->width = view.width;
        classes->codes = values;
    }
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
