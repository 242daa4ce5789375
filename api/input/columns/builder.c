/* Matches the input's column names to roles. */
#include "api/input/columns/builder.h"

#include <stdio.h>

/* A place is a role and a position among its columns, as position x PLACE_STEP + role. */
constexpr uint32_t PLACE_STEP = ROLE_COUNT + 1;
constexpr uint32_t NO_PLACE = ROLE_IGNORED;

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

static span trimmed(span name)
{
    label_trim(&name.at, &name.length);
    return name;
}

static span chosen_name(const builder *self, uint32_t place)
{
    const char *name = self->in.chosen->columns[place % PLACE_STEP].items[place / PLACE_STEP];
    return trimmed((span){name, strlen(name)});
}

/* `*folded` is NULL for a name that is not UTF-8, which is no fault in a column nobody uses. */
static bool fold(context *ctx, span name, char **folded)
{
    *folded = label_fold_case(ctx, name.at, name.length);
    return *folded || ctx->problem.kind == PROBLEM_INVALID_VALUE;
}

static bool expect(builder *self, uint32_t place)
{
    context *ctx = self->in.ctx;
    span name = chosen_name(self, place);
    if (dictionary_find(&self->chosen, name.at, name.length) != DICTIONARY_ABSENT)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "The column \"%.*s\" is named twice. Give each column one role.",
                           SPAN_SHOWN(name));
    char *folded;
    if (!dictionary_add(ctx, &self->chosen, name.at, name.length, place) ||
        !append(ctx, &self->used[place % PLACE_STEP], nullptr) || !fold(ctx, name, &folded))
        return false;
    bool done =
        !folded ||
        dictionary_find(&self->chosen_folded, folded, strlen(folded)) != DICTIONARY_ABSENT ||
        dictionary_add(ctx, &self->chosen_folded, folded, strlen(folded), place);
    context_free(ctx, folded);
    return done;
}

bool builder_start(builder *self)
{
    context *ctx = self->in.ctx;
    self->in.unneeded[ROLE_PREDICTIONS] |= self->in.comparing;
    for (role which = 0; which < ROLE_COUNT; which++) {
        size_t count = self->in.unneeded[which] ? 0 : self->in.chosen->columns[which].count;
        if (count > 1 && !role_takes_several_columns(which))
            return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                               "%s names %zu columns. Name one.", roles[which].name, count);
        bool models = roles[which].per_model && self->in.comparing;
        if (count > 1 && !context_allows(ctx, models ? LIMIT_models : LIMIT_classes, count))
            return false;
        for (uint32_t position = (uint32_t)self->used[which].count; position < count; position++)
            if (!expect(self, position * PLACE_STEP + which))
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
    dictionary_free(ctx, &self->chosen);
    dictionary_free(ctx, &self->chosen_folded);
}

/* ---- Names ---------------------------------------------------------------------------------- */

/* "Y True", "y-true" and R's "y.true" all spell y_true. */
static bool spells(span name, const char *word)
{
    size_t i = 0;
    for (; i < name.length && word[i]; i++) {
        char c = name.at[i];
        bool joiner = c == '_' || c == ' ' || c == '-' || c == '.';
        if (word[i] == '_' ? !joiner : (c | 0x20) != word[i])
            return false;
    }
    return i == name.length && !word[i];
}

role builder_usual_role(span name)
{
    name = trimmed(name);
    for (role which = 0; which < ROLE_COUNT; which++) {
        if (spells(name, roles[which].name))
            return which;
        for (const char *const *alias = roles[which].aliases; *alias; alias++)
            if (spells(name, *alias))
                return which;
    }
    return ROLE_IGNORED;
}

static bool find_chosen(const builder *self, span name, uint32_t *place)
{
    context *ctx = self->in.ctx;
    *place = dictionary_find(&self->chosen, name.at, name.length);
    if (*place != DICTIONARY_ABSENT || self->chosen.count == 0 ||
        name.length > ctx->limits->most[LIMIT_label_bytes])
        return true;
    char *folded;
    if (!fold(ctx, name, &folded))
        return false;
    if (folded)
        *place = dictionary_find(&self->chosen_folded, folded, strlen(folded));
    context_free(ctx, folded);
    return true;
}

static bool find_place(const builder *self, span name, uint32_t *place)
{
    if (!find_chosen(self, name, place))
        return false;
    if (*place == DICTIONARY_ABSENT) {
        role usual = builder_usual_role(name);
        bool open = usual != ROLE_IGNORED && !self->in.unneeded[usual] &&
                    !options_has(self->in.chosen, role_option(usual));
        *place = open ? usual : NO_PLACE;
    }
    return true;
}

bool builder_role_of(const builder *self, span name, role *which)
{
    uint32_t place;
    if (!find_place(self, trimmed(name), &place))
        return false;
    *which = place % PLACE_STEP;
    return true;
}

static bool is_exactly_chosen(const builder *self, const column *candidate)
{
    return dictionary_find(&self->chosen, candidate->name, strlen(candidate->name)) !=
           DICTIONARY_ABSENT;
}

/* Of two columns for one place, only a chosen name in the very same letter case wins. */
static void contest(builder *self, column **holder, column *added)
{
    bool held = is_exactly_chosen(self, *holder), taken = is_exactly_chosen(self, added);
    if (held == taken && !self->rival) {
        self->contested = added->role;
        self->rival = added;
        self->rival_of = *holder;
    }
    column *loser = taken && !held ? *holder : added;
    if (loser != added)
        *holder = added;
    loser->role = ROLE_IGNORED;
}

static column *add_at(builder *self, span name, uint32_t place)
{
    context *ctx = self->in.ctx;
    if (!context_allows(ctx, LIMIT_label_bytes, name.length) ||
        !context_allows(ctx, LIMIT_columns, self->all.count + 1))
        return nullptr;
    column *added = column_open(&self->in, name, place % PLACE_STEP);
    if (!added || !append(ctx, &self->all, added)) {
        column_close(added);
        return nullptr;
    }
    if (place == NO_PLACE)
        return added;

    column_list *used = &self->used[added->role];
    size_t position = place / PLACE_STEP;
    if (position == used->count)
        return append(ctx, used, added) ? added : nullptr;
    if (used->items[position])
        contest(self, &used->items[position], added);
    else
        used->items[position] = added;
    return added;
}

column *builder_add(builder *self, span name)
{
    uint32_t place;
    name = trimmed(name);
    return find_place(self, name, &place) ? add_at(self, name, place) : nullptr;
}

column *builder_add_model(builder *self, role which, span name)
{
    if (options_has(self->in.chosen, role_option(which)))
        return builder_add(self, name);
    name = trimmed(name);
    const column_list *models = &self->used[which];
    uint32_t position = 0; /* a plain column, or a model of this name, is a rival */
    while (self->has_models[which] && position < models->count &&
           !span_is(name, models->items[position]->name))
        position++;
    self->has_models[which] = true;
    if (!context_allows(self->in.ctx, LIMIT_models, position + 1))
        return nullptr;
    return add_at(self, name, position * PLACE_STEP + which);
}

/* ---- Checks --------------------------------------------------------------------------------- */

/* Ends the problem's detail with the input's column names. Returns false. */
static bool list_columns(const builder *self)
{
    char *detail = self->in.ctx->problem.detail;
    const size_t size = sizeof self->in.ctx->problem.detail, longest_entry = 100;
    size_t length = strlen(detail), i = 0;
    for (; i < self->all.count && length + longest_entry < size; i++)
        length += (size_t)snprintf(detail + length, size - length, "%s\"%.48s\"",
                                   i ? ", " : " The columns found are ", self->all.items[i]->name);
    if (i < self->all.count)
        snprintf(detail + length, size - length, " and %zu more.", self->all.count - i);
    else
        snprintf(detail + length, size - length, i ? "." : " No columns were found.");
    return false;
}

static bool refuse_absent(const builder *self, role which, const char *alternative)
{
    problem_set(&self->in.ctx->problem, PROBLEM_MISSING_COLUMN,
                "No column holds the %s. Call one \"%s\", or choose one with %s=NAME%s.",
                roles[which].name, roles[which].name, roles[which].name, alternative);
    return list_columns(self);
}

static bool check_chosen(const builder *self, role which)
{
    problem *failure = &self->in.ctx->problem;
    for (size_t i = 0; i < self->used[which].count; i++) {
        if (self->used[which].items[i])
            continue;
        const char *name = self->in.chosen->columns[which].items[i];
        problem_set(failure, PROBLEM_MISSING_COLUMN,
                    "%s names the column \"%.100s\", which is not there.", roles[which].name, name);
        problem_locate(failure, name, -1, -1);
        return list_columns(self);
    }
    return true;
}

bool builder_check_roles(const builder *self)
{
    if (self->rival) {
        role which = self->contested;
        problem_set(&self->in.ctx->problem, PROBLEM_AMBIGUOUS_COLUMN,
                    "Both \"%.100s\" and \"%.100s\" could be the %s. Remove one, or choose one "
                    "with %s=NAME.",
                    self->rival_of->name, self->rival->name, roles[which].name, roles[which].name);
        return list_columns(self);
    }
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!check_chosen(self, which))
            return false;
    if (self->used[ROLE_LABELS].count == 0 && !self->in.unneeded[ROLE_LABELS])
        return refuse_absent(self, ROLE_LABELS, "");
    if (self->used[ROLE_SCORES].count + self->used[ROLE_PREDICTIONS].count == 0)
        return refuse_absent(self, ROLE_SCORES,
                             self->in.comparing ? ",NAME for two models"
                                                : "; or send classes as predictions");
    return true;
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
