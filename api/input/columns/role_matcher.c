/* Matches the input's column names to roles. */
#include "api/input/columns/role_matcher.h"

#include "api/input/columns/ids.h"

#include <stdio.h>

/* A slot is a role and one of its option's items, as item x ROLE_COUNT + role. */
static role_match match_at(uint32_t slot, match_kind by)
{
    return (role_match){slot % ROLE_COUNT, slot / ROLE_COUNT, by};
}

static span trimmed(span name)
{
    label_trim(&name.at, &name.length);
    return name;
}

/* `*folded` is NULL for a name that is not UTF-8, which is no fault in a column nobody uses. */
static bool fold(context *ctx, span name, char **folded)
{
    *folded = label_fold_case(ctx, name.at, name.length);
    return *folded || ctx->problem.kind == PROBLEM_INVALID_VALUE;
}

static uint32_t find(const dictionary *map, const char *text)
{
    return dictionary_find(map, text, strlen(text));
}

/* ---- The options ---------------------------------------------------------------------------- */

static bool add_pattern(role_matcher *self, const char *folded, uint32_t slot)
{
    context *ctx = self->in->ctx;
    if (self->pattern_count == MOST_NAME_PATTERNS)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "More than %zu names of columns have a *. Use fewer patterns.",
                           MOST_NAME_PATTERNS);
    char *copy = context_string(ctx, folded, strlen(folded));
    if (copy)
        self->patterns[self->pattern_count++] = (struct name_pattern){copy, slot};
    return copy != nullptr;
}

static bool add_folded(role_matcher *self, const char *folded, uint32_t slot)
{
    return find(&self->folded_names, folded) != DICTIONARY_ABSENT ||
           (dictionary_add(self->in->ctx, &self->folded_names, folded, strlen(folded), slot) &&
            (!strchr(folded, '*') || add_pattern(self, folded, slot)));
}

static bool add_item(role_matcher *self, const char *item, uint32_t slot)
{
    context *ctx = self->in->ctx;
    span name = trimmed((span){item, strlen(item)});
    if (dictionary_find(&self->names, name.at, name.length) != DICTIONARY_ABSENT)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "The column \"%.*s\" is named twice. Give each column one role.",
                           SPAN_SHOWN(name));
    char *folded;
    if (!dictionary_add(ctx, &self->names, name.at, name.length, slot) || !fold(ctx, name, &folded))
        return false;
    bool done = !folded || add_folded(self, folded, slot);
    context_free(ctx, folded);
    return done;
}

bool role_matcher_update(role_matcher *self)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        const name_list *items = &self->in->chosen->columns[which];
        if (items->count > 1 && !role_takes_several_columns(which))
            return problem_set(&self->in->ctx->problem, PROBLEM_INVALID_OPTION,
                               "`%s` names %zu columns. Name one.", roles[which].name,
                               items->count);
        if (!role_allows_columns(self->in, which, items->count))
            return false;
        for (size_t *taken = &self->counts[which]; *taken < items->count; ++*taken)
            if (!add_item(self, items->items[*taken], (uint32_t)(*taken * ROLE_COUNT + which)))
                return false;
    }
    return true;
}

void role_matcher_free(role_matcher *self)
{
    if (!self->in)
        return;
    context *ctx = self->in->ctx;
    dictionary_free(ctx, &self->names);
    dictionary_free(ctx, &self->folded_names);
    for (size_t i = 0; i < self->pattern_count; i++)
        context_free(ctx, self->patterns[i].folded);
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

role usual_role(span name)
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

position_name name_position(size_t position)
{
    position_name name;
    snprintf(name.text, sizeof name.text, "@%zu", position);
    return name;
}

/* Only * is special. fnmatch would also take the brackets in a name such as p[0] for a set. */
static bool fits_pattern(const char *name, const char *pattern)
{
    size_t length = strcspn(pattern, "*");
    if (strncmp(name, pattern, length) != 0)
        return false;
    const char *end = name + strlen(name);
    for (;;) {
        name += length;
        pattern += length + 1;
        length = strcspn(pattern, "*");
        if (!pattern[length])
            return (size_t)(end - name) >= length && strcmp(end - length, pattern) == 0;
        if (!(name = memmem(name, (size_t)(end - name), pattern, length)))
            return false;
    }
}

/* The longest pattern says the most, so it wins. */
static role_match match_pattern(const role_matcher *self, const char *folded)
{
    const struct name_pattern *best = nullptr;
    for (size_t i = 0; i < self->pattern_count && folded && *folded; i++) {
        const struct name_pattern *next = &self->patterns[i];
        if ((!best || strlen(next->folded) > strlen(best->folded)) &&
            fits_pattern(folded, next->folded))
            best = next;
    }
    return best ? match_at(best->slot, MATCH_PATTERN) : (role_match){.role = ROLE_IGNORED};
}

static bool takes_usual_role(const read_settings *in, role usual, span name, role_match patterned)
{
    if (usual == ROLE_IGNORED || options_has(in->chosen, role_option(usual)))
        return false;
    if (usual == ROLE_IDS) /* among a pattern's classes, id is Indonesian */
        return patterned.role == ROLE_IGNORED && ids_are_needed(in, name);
    /* A model is chosen by its own name. */
    return !(in->comparing && roles[usual].per_model);
}

static role_match best_match(const role_matcher *self, span name, const char *folded,
                             size_t position)
{
    uint32_t slot = dictionary_find(&self->names, name.at, name.length);
    if (slot != DICTIONARY_ABSENT)
        return match_at(slot, MATCH_EXACT_NAME);
    if (position && self->names.count &&
        (slot = find(&self->names, name_position(position).text)) != DICTIONARY_ABSENT)
        return match_at(slot, MATCH_POSITION);
    if (folded && (slot = find(&self->folded_names, folded)) != DICTIONARY_ABSENT)
        return match_at(slot, MATCH_FOLDED_NAME);
    const role usual = usual_role(name);
    const role_match patterned = match_pattern(self, folded);
    return takes_usual_role(self->in, usual, name, patterned) ? match_at(usual, MATCH_USUAL_NAME)
                                                              : patterned;
}

bool match_role(const role_matcher *self, span name, size_t position, role_match *match)
{
    context *ctx = self->in->ctx;
    char *folded = nullptr;
    name = trimmed(name);
    if (self->names.count && name.length <= ctx->limits->most[LIMIT_label_bytes] &&
        !fold(ctx, name, &folded))
        return false;
    *match = best_match(self, name, folded, position);
    context_free(ctx, folded);
    return true;
}
