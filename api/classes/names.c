/* Reads the names of columns as labels. */
#include "api/classes/names.h"

#include "api/classes/vocabulary.h"

#include <ctype.h>
#include <stdcountof.h>
#include <string.h>
#include <strings.h>

static constexpr size_t MOST_AFFIXES = 4;

/* Lengths of starts, or of ends, that all names share, from 0 up. */
typedef struct affixes {
    size_t count, lengths[MOST_AFFIXES];
} affixes;

/* What is left off each name. */
typedef struct trim {
    size_t prefix, suffix;
} trim;

static size_t shared_length(const name_list *names, bool from_end)
{
    const char *first = names->items[0];
    size_t first_length = strlen(first), shared = first_length;
    for (size_t i = 1; i < names->count; i++) {
        const char *other = names->items[i];
        size_t length = strlen(other), at = 0;
        while (at < shared && at < length &&
               (from_end ? first[first_length - 1 - at] == other[length - 1 - at]
                         : first[at] == other[at]))
            at++;
        shared = at;
    }
    return shared;
}

/* Those that meet the rest of the name at one of `joints`. The longest is always among them. */
static affixes find_affixes(const name_list *names, const char *joints, bool from_end)
{
    affixes found = {.count = 1};
    const char *first = names->items[0];
    size_t last = strlen(first) - 1, shared = shared_length(names, from_end);
    for (size_t at = 0; at < shared; at++)
        if (strchr(joints, first[from_end ? last - at : at])) {
            found.count += found.count < MOST_AFFIXES;
            found.lengths[found.count - 1] = at + 1;
        }
    return found;
}

/* Whether the name's first `length` bytes are how a data frame numbers columns with no names. */
static bool is_default_stem(const char *name, size_t length)
{
    static const char *const stems[] = {"column", "column_", "col", "col_", "field_", "_c", "v"};
    for (size_t i = 0; i < countof(stems); i++)
        if (strlen(stems[i]) == length && strncasecmp(name, stems[i], length) == 0)
            return true;
    return false;
}

/* Leaves `folded` empty where letter case tells two of the labels apart. */
static bool fold_all(context *ctx, const label_set *known, label_set *folded)
{
    for (size_t i = 0; i < known->count; i++) {
        uint32_t index;
        if (!class_add_folded(ctx, folded, &known->items[i], &index))
            return false;
    }
    if (folded->count < known->count)
        label_set_free(ctx, folded);
    return true;
}

/* The search for the reading of the names that finds the most classes. */
typedef struct search {
    context *ctx;
    const name_list *names;
    const label_set *known;
    label_set folded; /* `known`, in one letter case */
    bool stated;
    label_set *best;
} search;

static bool add_name(const search *s, const char *name, size_t length, label_set *named)
{
    label_set scratch = {};
    uint32_t as_written, as_folded;
    bool ok = label_set_add(s->ctx, &scratch, name, length, &as_written) &&
              class_add_folded(s->ctx, &scratch, &scratch.items[as_written], &as_folded);
    if (ok) {
        const label *meant = &scratch.items[as_written];
        uint32_t index = class_find(s->known, meant);
        if (index == LABEL_ABSENT)
            index = label_set_find(&s->folded, &scratch.items[as_folded]);
        ok = class_add(s->ctx, named, index == LABEL_ABSENT ? meant : &s->known->items[index]);
    }
    label_set_free(s->ctx, &scratch);
    return ok;
}

/* Leaves `named` empty where nothing is left of a name, or two mean one label. */
static bool add_names(const search *s, trim cut, label_set *named)
{
    for (size_t i = 0; i < s->names->count; i++) {
        const char *name = s->names->items[i];
        size_t length = strlen(name);
        if (length <= cut.prefix + cut.suffix)
            break;
        if (!add_name(s, name + cut.prefix, length - cut.prefix - cut.suffix, named))
            return false;
    }
    if (named->count < s->names->count)
        label_set_free(s->ctx, named);
    return true;
}

size_t count_named(const label_set *named, const label_set *known)
{
    size_t count = 0;
    for (size_t i = 0; i < known->count; i++)
        count += label_set_find(named, &known->items[i]) != LABEL_ABSENT;
    return count;
}

/* Keeps this reading if it finds at least `least` classes, and more than the best so far. */
static bool try_trim(const search *s, trim cut, size_t least)
{
    size_t best_count = count_named(s->best, s->known);
    if (s->best->count > 0 && s->known->count > 0 && best_count == s->known->count)
        return true;
    if (s->stated && is_default_stem(s->names->items[0], cut.prefix))
        return true;
    label_set named = {};
    bool ok = add_names(s, cut, &named);
    size_t count = count_named(&named, s->known);
    if (ok && named.count > 0 && count >= least && (count > best_count || s->known->count == 0)) {
        label_set former = *s->best;
        *s->best = named;
        named = former;
    }
    label_set_free(s->ctx, &named);
    return ok;
}

static bool try_affixes(const search *s, const char *joints)
{
    affixes starts = find_affixes(s->names, joints, false);
    affixes ends = find_affixes(s->names, joints, true);
    for (size_t end = 0; end < ends.count; end++)
        for (size_t start = 0; start < starts.count; start++)
            if (!try_trim(s, (trim){starts.lengths[start], ends.lengths[end]}, 0))
                return false;
    return true;
}

/* "p0" and "p1" may be classes or a mere count, so each must be a class. */
static bool try_numbered(const search *s)
{
    const char *first = s->names->items[0];
    size_t stem = strlen(first);
    while (stem > 0 && isdigit((unsigned char)first[stem - 1]))
        stem--;
    return stem == 0 || !first[stem] || stem > shared_length(s->names, false) ||
           try_trim(s, (trim){stem, 0}, s->names->count);
}

bool read_column_names(context *ctx, const name_list *names, const label_set *known, bool stated,
                       label_set *named)
{
    search s = {.ctx = ctx, .names = names, .known = known, .stated = stated, .best = named};
    /* With no class to confirm a reading, "New York" and "New Jersey" stay whole. */
    bool ok = fold_all(ctx, known, &s.folded) && add_names(&s, (trim){0, 0}, named) &&
              try_affixes(&s, known->count > 0 ? "_.-:= ()[]" : "_.") && try_numbered(&s);
    label_set_free(ctx, &s.folded);
    return ok;
}
