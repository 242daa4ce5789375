/* Reads the names of columns as labels. */
#include "api/classes/names.h"

#include "api/classes/vocabulary.h"

#include <string.h>

/* The longest start that all names share, that ends with a separator, and that leaves a rest. */
static size_t shared_prefix(const name_list *names)
{
    size_t prefix = 0;
    const char *first = names->items[0];
    for (size_t at = 0; first[at]; at++) {
        for (size_t i = 0; i < names->count; i++)
            if (names->items[i][at] != first[at] || names->items[i][at + 1] == '\0')
                return prefix;
        if (first[at] == '_' || first[at] == '.')
            prefix = at + 1;
    }
    return prefix;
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

static bool add_name(context *ctx, const char *name, const label_set *known,
                     const label_set *folded, label_set *named)
{
    label_set scratch = {0};
    uint32_t as_written, as_folded;
    bool ok = label_set_add(ctx, &scratch, name, strlen(name), &as_written) &&
              class_add_folded(ctx, &scratch, &scratch.items[as_written], &as_folded);
    if (ok) {
        const label *meant = &scratch.items[as_written];
        uint32_t index = class_find(known, meant);
        if (index == LABEL_ABSENT)
            index = label_set_find(folded, &scratch.items[as_folded]);
        ok = class_add(ctx, named, index == LABEL_ABSENT ? meant : &known->items[index]);
    }
    label_set_free(ctx, &scratch);
    return ok;
}

static bool add_names(context *ctx, const name_list *names, size_t prefix, const label_set *known,
                      const label_set *folded, label_set *named)
{
    for (size_t i = 0; i < names->count; i++)
        if (!add_name(ctx, names->items[i] + prefix, known, folded, named))
            return false;
    if (named->count < names->count)
        label_set_free(ctx, named);
    return true;
}

size_t count_named(const label_set *named, const label_set *known)
{
    size_t count = 0;
    for (size_t i = 0; i < known->count; i++)
        count += label_set_find(named, &known->items[i]) != LABEL_ABSENT;
    return count;
}

bool read_column_names(context *ctx, const name_list *names, const label_set *known, bool stated,
                       label_set *named)
{
    label_set folded = {0}, bare = {0};
    size_t prefix = shared_prefix(names);
    bool ok = fold_all(ctx, known, &folded) && add_names(ctx, names, 0, known, &folded, named) &&
              (prefix == 0 || add_names(ctx, names, prefix, known, &folded, &bare));
    if (ok && bare.count > 0 && !(stated && bare.items[0].kind == LABEL_NUMBER) &&
        (known->count == 0 || count_named(&bare, known) > count_named(named, known))) {
        label_set whole = *named;
        *named = bare;
        bare = whole;
    }
    label_set_free(ctx, &folded);
    label_set_free(ctx, &bare);
    return ok;
}
