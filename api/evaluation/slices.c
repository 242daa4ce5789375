#include "api/evaluation/slices.h"

#include "api/classes/recode.h"
#include "api/classes/vocabulary.h"
#include "api/table/relabel.h"

#include <stdlib.h>
#include <strings.h>

/* ---- Columns by name ------------------------------------------------------------------------ */

/* The group column that has the first `length` bytes of `name` as its name, or SIZE_MAX. */
static size_t column_named(const table *batch, const char *name, size_t length)
{
    const name_list *names = &batch->groups.sources;
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < names->count; i++) {
        if (strlen(names->items[i]) != length || strncasecmp(names->items[i], name, length) != 0)
            continue;
        if (found == SIZE_MAX || strncmp(names->items[i], name, length) == 0)
            found = i;
    }
    return found;
}

static bool refuse_column(context *ctx, const table *batch, option source, const char *name,
                          size_t length)
{
    problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                "`%s` names \"%.*s\", which is not a group column. ", option_describe(source)->name,
                length < 80 ? (int)length : 80, name);
    const name_list *names = &batch->groups.sources;
    for (size_t i = 0; i < names->count && i < 8; i++)
        problem_add(&ctx->problem, "%s\"%.60s\"%s", i == 0 ? "Those are " : "", names->items[i],
                    i + 1 < names->count ? ", " : ". ");
    return problem_add(&ctx->problem, "Add it to `groups` when you send the rows; `by=none` then "
                                      "gives no report by group.");
}

/* ---- where ---------------------------------------------------------------------------------- */

/* For each column that `where` names, whether it keeps each level. */
typedef struct filter {
    const table *batch;
    bool **keeps;
} filter;

/* Names and values may both hold a colon, so the first that ends a column's name counts. */
static bool add_to_filter(context *ctx, const filter *kept, const char *item)
{
    const char *colon = strchr(item, ':');
    if (!colon)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`where` takes a column and a value, as in channel:web, not \"%.80s\".",
                           item);
    size_t column = SIZE_MAX;
    for (const char *at = colon; at && column == SIZE_MAX; at = strchr(at + 1, ':'))
        if ((column = column_named(kept->batch, item, (size_t)(at - item))) != SIZE_MAX)
            colon = at;
    if (column == SIZE_MAX)
        return refuse_column(ctx, kept->batch, OPTION_WHERE, item, (size_t)(colon - item));

    const label_set *levels = &kept->batch->groups.levels;
    if (!kept->keeps[column] &&
        !(kept->keeps[column] = context_zeroed(ctx, levels->count, sizeof(bool))))
        return false;
    label_set value = {};
    uint32_t level;
    bool read = label_set_add_text(ctx, &value, colon + 1, strlen(colon + 1), &level);
    if (read && (level = label_set_find(levels, value.items)) != LABEL_ABSENT)
        kept->keeps[column][level] = true;
    label_set_free(ctx, &value);
    return read;
}

static bool apply_filter(context *ctx, table *batch, const filter *kept)
{
    size_t rows = batch->rows, width = batch->groups.width;
    bool *removed = context_zeroed(ctx, rows, sizeof *removed);
    if (!removed)
        return false;
    for (size_t column = 0; column < width; column++) {
        const bool *keeps = kept->keeps[column];
        const uint32_t *codes = batch->groups.categories + column;
        for (size_t row = 0; keeps && row < rows; row++)
            removed[row] |= !keeps[codes[row * width]];
    }
    bool done = memchr(removed, false, rows) ||
                problem_set(&ctx->problem, PROBLEM_NO_ROWS,
                            "No row has the values in `where`. The group columns hold %s.",
                            list_labels(&batch->groups.levels).text);
    if (done)
        table_remove_rows(batch, removed);
    context_free(ctx, removed);
    return done;
}

bool keep_rows_where(context *ctx, table *batch, const options *chosen)
{
    if (chosen->where.count == 0)
        return true;
    size_t width = batch->groups.width;
    filter kept = {batch, context_zeroed(ctx, width + 1, sizeof *kept.keeps)};
    bool done = kept.keeps;
    for (size_t i = 0; done && i < chosen->where.count; i++)
        done = add_to_filter(ctx, &kept, chosen->where.items[i]);
    done = done && apply_filter(ctx, batch, &kept);
    for (size_t column = 0; kept.keeps && column < width; column++)
        context_free(ctx, kept.keeps[column]);
    context_free(ctx, kept.keeps);
    return done;
}

/* ---- by ------------------------------------------------------------------------------------- */

/* One column's values in order, and each row's place among them. */
typedef struct ranked_column {
    uint32_t *ranks;
    label *values;
    size_t count;
} ranked_column;

static bool rank_column(context *ctx, const table *batch, size_t column, ranked_column *out,
                        group_list *groups)
{
    const table_column *source = &batch->groups;
    if (!(out->ranks = context_allocate(ctx, batch->rows, sizeof *out->ranks)))
        return false;
    for (size_t row = 0; row < batch->rows; row++)
        out->ranks[row] = source->categories[row * source->width + column];
    table alone = {.rows = batch->rows,
                   .groups = {.categories = out->ranks, .levels = source->levels}};
    return sort_groups(ctx, &alone, &out->values, &out->count) &&
           (groups->case_variants[0] ||
            find_case_variants(ctx, out->values, out->count, groups->case_variants));
}

/* A group so far and the rank of its value in the next column, which order the crossed groups. */
typedef struct crossing {
    uint64_t pair;
    uint32_t arrival;
} crossing;

static int crossing_order(const void *first, const void *second)
{
    const crossing *a = first, *b = second;
    return (a->pair > b->pair) - (a->pair < b->pair);
}

/* Gives each row the number of its pair, in order of arrival. */
static bool find_crossings(context *ctx, uint32_t *codes, const uint32_t *ranks, size_t rows,
                           crossing **found, size_t *count)
{
    dictionary seen = {};
    size_t capacity = 0;
    *found = context_reserve(ctx, nullptr, &capacity, 1, sizeof **found);
    bool done = *found;
    for (size_t row = 0; done && row < rows; row++) {
        uint64_t pair = (uint64_t)codes[row] << 32 | ranks[row];
        const char *key = (const char *)&pair;
        codes[row] = dictionary_find_by_head(&seen, (dictionary_head){pair}, key, sizeof pair);
        if (codes[row] != DICTIONARY_ABSENT)
            continue;
        codes[row] = (uint32_t)*count;
        crossing *grown = context_allows(ctx, LIMIT_groups, *count + 1)
                              ? context_reserve(ctx, *found, &capacity, *count + 1, sizeof *grown)
                              : nullptr;
        if (grown)
            (*found = grown)[(*count)++] = (crossing){pair, codes[row]};
        done = grown && dictionary_add(ctx, &seen, key, sizeof pair, codes[row]);
    }
    dictionary_free(ctx, &seen);
    return done;
}

/* Splits each group by one more column. */
static bool cross(context *ctx, uint32_t *codes, size_t rows, const ranked_column *next,
                  group_list *groups)
{
    crossing *found = nullptr;
    size_t count = 0, width = groups->width;
    bool done = find_crossings(ctx, codes, next->ranks, rows, &found, &count) &&
                context_allows(ctx, LIMIT_report_values, count * (width + 1));
    label *values = done ? context_allocate(ctx, count * (width + 1), sizeof *values) : nullptr;
    uint32_t *places = values ? context_allocate(ctx, count, sizeof *places) : nullptr;
    if (places) {
        qsort(found, count, sizeof *found, crossing_order);
        for (uint32_t i = 0; i < count; i++) {
            label *own =
                mempcpy(values + i * (width + 1), groups->values + (found[i].pair >> 32) * width,
                        width * sizeof *values);
            *own = next->values[(uint32_t)found[i].pair];
            places[found[i].arrival] = i;
        }
        relabel_by_map((label_cells){codes, rows, sizeof *codes}, places, count);
        groups->count = count;
        groups->width++;
    }
    done = places;
    context_free(ctx, done ? groups->values : values);
    groups->values = done ? values : groups->values;
    context_free(ctx, places);
    context_free(ctx, found);
    return done;
}

static bool join_names(context *ctx, group_list *groups)
{
    static const char joint[] = ", ";
    size_t bytes = 0;
    for (size_t i = 0; i < groups->count * groups->width; i++)
        bytes += strlen(groups->values[i].text) + sizeof joint;
    groups->names = context_allocate(ctx, groups->count, sizeof *groups->names);
    char *at = groups->joined_text = groups->names ? context_allocate(ctx, bytes, 1) : nullptr;
    for (size_t i = 0; at && i < groups->count; i++, at++) {
        groups->names[i] = (label){LABEL_TEXT, at, 0};
        for (size_t column = 0; column < groups->width; column++)
            at = stpcpy(column > 0 ? stpcpy(at, joint) : at,
                        groups->values[i * groups->width + column].text);
    }
    return at;
}

/* Adds a column to the groups. `*codes` holds each row's group, or is NULL before the first. */
static bool add_column(context *ctx, const table *batch, size_t column, uint32_t **codes,
                       group_list *groups)
{
    ranked_column next = {};
    bool done = rank_column(ctx, batch, column, &next, groups);
    if (done && !*codes) {
        *codes = next.ranks;
        groups->values = next.values;
        groups->count = next.count;
        groups->width = 1;
        return true;
    }
    done = done && cross(ctx, *codes, batch->rows, &next, groups);
    context_free(ctx, next.ranks);
    context_free(ctx, next.values);
    return done;
}

static bool cross_columns(context *ctx, const table *batch, const name_list *by, uint32_t **codes,
                          group_list *groups)
{
    for (size_t i = 0; i < (by->count > 0 ? by->count : batch->groups.width); i++) {
        size_t column = by->count > 0 ? column_named(batch, by->items[i], strlen(by->items[i])) : i;
        if (column == SIZE_MAX)
            return refuse_column(ctx, batch, OPTION_BY, by->items[i], strlen(by->items[i]));
        if (i == batch->groups.width)
            return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`by` names a column twice.");
        if (!context_continues(ctx) || !add_column(ctx, batch, column, codes, groups))
            return false;
    }
    return groups->width < 2 || join_names(ctx, groups);
}

bool number_groups(context *ctx, table *batch, const options *chosen, group_list *groups)
{
    const name_list *by = &chosen->by;
    table_column *column = &batch->groups;
    if (column->width == 1 && by->count == 0) { /* the usual case needs no copy */
        groups->width = 1;
        return sort_groups(ctx, batch, &groups->values, &groups->count) &&
               find_case_variants(ctx, groups->values, groups->count, groups->case_variants);
    }
    uint32_t *codes = nullptr;
    bool done = (by->count == 1 && strcmp(by->items[0], "none") == 0) ||
                cross_columns(ctx, batch, by, &codes, groups);
    column_free_cells(ctx, column);
    column->categories = codes;
    column->width = codes != nullptr;
    return done;
}

void group_list_free(context *ctx, group_list *groups)
{
    context_free(ctx, groups->values);
    context_free(ctx, groups->names);
    context_free(ctx, groups->joined_text);
    *groups = (group_list){};
}
