/* Keeps the input's columns by role, and checks that they make a batch. */
#include "api/input/columns/builder.h"

#include "api/input/columns/ids.h"

#include <stdlib.h>

static bool append(context *ctx, column_list *list, column *added)
{
    column **items =
        context_reserve(ctx, list->items, &list->capacity, list->count + 1, sizeof(column *));
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = added;
    return true;
}

bool builder_start(builder *self)
{
    self->matcher.in = &self->in;
    if (!role_matcher_update(&self->matcher))
        return false;
    for (role which = 0; which < ROLE_COUNT; which++) {
        self->in.chosen_columns[which] = self->matcher.counts[which];
        while (self->used[which].count < self->matcher.counts[which])
            if (!append(self->in.ctx, &self->used[which], nullptr))
                return false;
    }
    return true;
}

void builder_free(builder *self)
{
    context *ctx = self->in.ctx;
    for (size_t i = 0; i < self->all.count; i++)
        column_close(self->all.items[i]);
    context_free(ctx, self->all.items);
    for (role which = 0; which < ROLE_COUNT; which++)
        context_free(ctx, self->used[which].items);
    role_matcher_free(&self->matcher);
}

/* ---- Adding columns ------------------------------------------------------------------------- */

static const column *used_by_name(const builder *self, role which, span name)
{
    const column_list *used = &self->used[which];
    for (size_t i = 0; i < used->count; i++)
        if (used->items[i] && span_is(name, used->items[i]->name))
            return used->items[i];
    return nullptr;
}

static void note_ambiguous(builder *self, const column *first, column *second)
{
    if (!self->ambiguous[0]) {
        self->ambiguous[0] = first;
        self->ambiguous[1] = second;
    }
    second->role = ROLE_IGNORED;
}

/* Gives an item to a column that fits it better than those that have it. */
static void replace(builder *self, column *added)
{
    column_list *used = &self->used[added->role];
    size_t count = 0;
    for (size_t i = 0; i < used->count; i++) {
        column *other = used->items[i];
        bool replaced = other && other->match.item == added->match.item;
        if (replaced)
            other->role = ROLE_IGNORED;
        if (!replaced || i == added->match.item)
            used->items[count++] = replaced ? added : other;
    }
    self->in.chosen_columns[added->role] -= used->count - count;
    used->count = count;
}

static bool extend_pattern(builder *self, column *added)
{
    role which = added->role;
    const column *namesake = used_by_name(self, which, (span){added->name, strlen(added->name)});
    if (namesake) {
        note_ambiguous(self, namesake, added);
        return true;
    }
    return role_allows_columns(&self->in, which, ++self->in.chosen_columns[which]) &&
           append(self->in.ctx, &self->used[which], added);
}

static bool give_role(builder *self, column *added)
{
    column_list *used = &self->used[added->role];
    if (added->match.item == used->count)
        return append(self->in.ctx, used, added);
    column **holder = &used->items[added->match.item];
    if (!*holder)
        *holder = added;
    else if (added->match.by > (*holder)->match.by)
        replace(self, added);
    else if (added->match.by < (*holder)->match.by)
        added->role = ROLE_IGNORED;
    else if (added->match.by == MATCH_PATTERN && role_takes_several_columns(added->role))
        return extend_pattern(self, added);
    else
        note_ambiguous(self, *holder, added);
    return true;
}

static column *add(builder *self, span name, size_t position, role_match match)
{
    context *ctx = self->in.ctx;
    if (!context_allows(ctx, LIMIT_label_bytes, name.length) ||
        !context_allows(ctx, LIMIT_columns, self->all.count + 1))
        return nullptr;
    column *added = column_open(&self->in, name, match.role);
    if (!added || !append(ctx, &self->all, added)) {
        column_close(added);
        return nullptr;
    }
    added->match = match;
    added->index = (uint32_t)self->all.count - 1;
    added->position = (uint32_t)position;
    return match.role == ROLE_IGNORED || give_role(self, added) ? added : nullptr;
}

column *builder_add(builder *self, span name, size_t position)
{
    role_match match;
    label_trim(&name.at, &name.length);
    if (!match_role(&self->matcher, name, position, &match))
        return nullptr;
    if (match.role == ROLE_IDS && !ids_are_needed(&self->in, name)) {
        self->used[ROLE_IDS].count = 0; /* the column that `ids` names is there */
        match = (role_match){.role = ROLE_IGNORED};
    }
    /* Models, and the columns of a stored run, are told apart by their names. */
    if (match.by != MATCH_POSITION || (name.length > 0 && !used_by_name(self, match.role, name)))
        return add(self, name, position, match);
    position_name instead = name_position(position);
    return add(self, (span){instead.text, strlen(instead.text)}, position, match);
}

column *builder_add_as(builder *self, span name, role which)
{
    return add(self, name, 0, (role_match){which, 0, MATCH_USUAL_NAME});
}

column *builder_add_model(builder *self, role which, span name)
{
    if (options_has(self->in.chosen, role_option(which)))
        return builder_add(self, name, 0);
    label_trim(&name.at, &name.length);
    const column_list *models = &self->used[which];
    uint32_t item = 0; /* a plain column, or a model of this name, makes it ambiguous */
    while (self->has_models[which] && item < models->count &&
           !span_is(name, models->items[item]->name))
        item++;
    self->has_models[which] = true;
    if (!context_allows(self->in.ctx, LIMIT_models, item + 1))
        return nullptr;
    return add(self, name, 0, (role_match){which, item, MATCH_USUAL_NAME});
}

column *builder_add_given(builder *self, span name, role which, bool member)
{
    const bool is_no_model = self->in.comparing && roles[which].per_model && !member;
    if (is_no_model || (which == ROLE_IDS && !ids_are_needed(&self->in, name)))
        return add(self, name, 0, (role_match){.role = ROLE_IGNORED});
    const uint32_t item = (uint32_t)self->used[which].count;
    if (item > 0 && !role_takes_several_columns(which)) {
        problem_set(&self->in.ctx->problem, PROBLEM_SHAPE_MISMATCH,
                    "`%s` has several columns. Give it one.", roles[which].name);
        return nullptr;
    }
    self->has_models[which] |= member;
    return role_allows_columns(&self->in, which, item + 1)
               ? add(self, name, 0, (role_match){which, item, MATCH_EXACT_NAME})
               : nullptr;
}

static int by_item(const void *left, const void *right)
{
    const column *a = *(column *const *)left, *b = *(column *const *)right;
    if (a->match.item != b->match.item)
        return a->match.item < b->match.item ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void builder_sort(builder *self)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        if (self->used[which].count > self->matcher.counts[which] && self->matcher.pattern_count)
            qsort(self->used[which].items, self->used[which].count, sizeof(column *), by_item);
}

/* ---- Checks --------------------------------------------------------------------------------- */

/* Ends the problem's detail with the input's column names. Returns false. */
static bool list_columns(const builder *self)
{
    constexpr size_t LONGEST_ENTRY = 100;
    problem *failure = &self->in.ctx->problem;
    size_t i = 0;
    for (; i < self->all.count && strlen(failure->detail) + LONGEST_ENTRY < MESSAGE_BYTES; i++)
        problem_add(failure, "%s\"%.48s\"", i ? ", " : " The columns found are ",
                    self->all.items[i]->name);
    if (i < self->all.count)
        return problem_add(failure, " and %zu more.", self->all.count - i);
    return problem_add(failure, i ? "." : " No columns were found.");
}

static bool refuse_absent(const builder *self, role which)
{
    problem *failure = &self->in.ctx->problem;
    const char *name = roles[which].name;
    if (roles[which].per_model && self->in.comparing)
        problem_set(failure, PROBLEM_MISSING_COLUMN, NO_MODELS_DETAIL);
    else
        problem_set(failure, PROBLEM_MISSING_COLUMN,
                    "No column holds the %s. Call one \"%s\", or choose one with `%s=NAME`%s.",
                    name, name, name,
                    which == ROLE_SCORES ? "; or send classes as predictions" : "");
    if (which == ROLE_LABELS && !self->in.comparing)
        problem_add(failure, " If they come later, set `labels=none`.");
    return list_columns(self);
}

static bool refuse_ambiguous(const builder *self)
{
    problem *failure = &self->in.ctx->problem;
    const column *first = self->ambiguous[0], *second = self->ambiguous[1];
    const char *name = roles[second->match.role].name;
    problem_set(failure, PROBLEM_AMBIGUOUS_COLUMN,
                "Both \"%.100s\" and \"%.100s\" could be the %s. Remove one, or choose one with ",
                first->name, second->name, name);
    if (first->position && strcmp(first->name, second->name) == 0)
        problem_add(failure, "its position: `%s=@%u` or `%s=@%u`.", name, first->position, name,
                    second->position);
    else
        problem_add(failure, "`%s=NAME`.", name);
    return list_columns(self);
}

static bool check_chosen(const builder *self, role which)
{
    problem *failure = &self->in.ctx->problem;
    for (size_t i = 0; i < self->used[which].count; i++) {
        if (self->used[which].items[i])
            continue;
        const char *name = self->in.chosen->columns[which].items[i];
        if (strchr(name, '*'))
            problem_set(failure, PROBLEM_MISSING_COLUMN,
                        "`%s` has the pattern \"%.100s\", which fits no column that lacks a role.",
                        roles[which].name, name);
        else
            problem_set(failure, PROBLEM_MISSING_COLUMN,
                        "`%s` names the column \"%.100s\", which is not there%s.",
                        roles[which].name, name,
                        *name == '@' ? " or has another role. Positions count from @1; JSON and "
                                       "safetensors have none"
                                     : "");
        problem_locate(failure, name, -1, -1);
        return list_columns(self);
    }
    return true;
}

/* Unless the request says so, labels are not taken to be absent while some column may hold them. */
static bool may_lack_labels(const builder *self)
{
    const options *chosen = self->in.chosen;
    bool all_used = true;
    for (size_t i = 0; i < self->all.count; i++)
        all_used &= self->all.items[i]->role != ROLE_IGNORED || self->all.items[i]->is_option;
    return options_allow_no_labels(chosen) && (all_used || options_has(chosen, OPTION_LABELS));
}

bool builder_check_roles(const builder *self)
{
    if (self->ambiguous[0])
        return refuse_ambiguous(self);
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!check_chosen(self, which))
            return false;
    if (self->used[ROLE_LABELS].count == 0 && !may_lack_labels(self))
        return refuse_absent(self, ROLE_LABELS);
    return self->used[ROLE_SCORES].count + self->used[ROLE_PREDICTIONS].count > 0 ||
           refuse_absent(self, ROLE_SCORES);
}

const column *builder_first_used(const builder *self)
{
    const column_list *used = self->used;
    while (used->count == 0)
        used++;
    return used->items[0];
}

bool builder_pad(builder *self, size_t rows, bool at_end)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        for (size_t i = 0; i < self->used[which].count; i++) {
            column *used = self->used[which].items[i];
            if (used && used->rows < rows &&
                !(at_end ? column_end(used, rows) : column_claim(used, rows, rows)))
                return false;
        }
    }
    return true;
}

bool builder_count_rows(const builder *self, size_t *rows)
{
    if (!builder_check_roles(self))
        return false;
    const column *first = builder_first_used(self);
    *rows = first->rows;
    for (role which = 0; which < ROLE_COUNT; which++) {
        for (size_t i = 0; i < self->used[which].count; i++) {
            const column *other = self->used[which].items[i];
            if (other->rows != *rows)
                return column_refuse(other, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                                     "has a length of %zu, but \"%.100s\" has %zu. Send one value "
                                     "per row in every column.",
                                     other->rows, first->name, *rows);
        }
    }
    return *rows > 0 || problem_set(&self->in.ctx->problem, PROBLEM_NO_ROWS,
                                    "The columns are empty. Send at least one row.");
}
