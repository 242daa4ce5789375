/* Finds the items of a printed list. */
#include "api/input/csv/list.h"

#include "api/input/scan/numeral.h"
#include "api/table/label.h"

#include <stdcountof.h>
#include <strings.h>

static span trimmed(const char *at, const char *end)
{
    span text = {at, (size_t)(end - at)};
    label_trim(&text.at, &text.length);
    return text;
}

static bool is_between(span text, char opener, char closer)
{
    return text.length >= 2 && text.at[0] == opener && text.at[text.length - 1] == closer;
}

/* What stands in array(...) and its like, before any keyword such as dtype=float32. */
static span without_constructor(span text)
{
    static const char *const names[] = {"array",      "tensor",   "np.float16", "np.float32",
                                        "np.float64", "np.int32", "np.int64"};
    const char *opener = memchr(text.at, '(', text.length), *end = text.at + text.length;
    for (size_t i = 0; opener && end[-1] == ')' && i < countof(names); i++) {
        if (!span_is((span){text.at, (size_t)(opener - text.at)}, names[i]))
            continue;
        const char *equals = memchr(opener, '=', (size_t)(end - opener));
        const char *comma = equals ? memrchr(opener, ',', (size_t)(equals - opener)) : nullptr;
        return trimmed(opener + 1, comma ? comma : end - 1);
    }
    return text;
}

bool list_walk_start(list_walk *walk, span cell)
{
    span inner = without_constructor(cell);
    /* Without the space, (1,234) is an accountant's negative number. */
    if (is_between(inner, '(', ')') && memmem(inner.at, inner.length, ", ", 2))
        inner = trimmed(inner.at + 1, inner.at + inner.length - 1);
    for (int depth = 0; depth < 2 && is_between(inner, '[', ']'); depth++) /* a batch of one row */
        inner = trimmed(inner.at + 1, inner.at + inner.length - 1);
    *walk = (list_walk){.at = inner.length ? inner.at : nullptr,
                        .end = inner.at + inner.length,
                        .has_commas = memchr(inner.at, ',', inner.length)};
    return inner.length < cell.length;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

bool list_walk_next(list_walk *walk)
{
    if (!walk->at)
        return false;
    while (walk->at < walk->end && is_blank(*walk->at))
        walk->at++;
    const char *stop = walk->at;
    while (stop < walk->end && (walk->has_commas ? *stop != ',' : !is_blank(*stop)))
        stop++;
    walk->item = without_constructor(trimmed(walk->at, stop));
    walk->at = stop < walk->end ? stop + 1 : nullptr;
    return true;
}

size_t list_length(list_walk walk)
{
    size_t length = 0;
    while (list_walk_next(&walk))
        length++;
    return length;
}

static bool is_word(span text, const char *word)
{
    return text.length == strlen(word) && strncasecmp(text.at, word, text.length) == 0;
}

bool list_is_indicator(list_walk walk)
{
    size_t length = 0;
    for (double value; list_walk_next(&walk); length++)
        if (!is_word(walk.item, "true") && !is_word(walk.item, "false") &&
            !(numeral_read_cell(walk.item, &value) && (value == 0 || value == 1)))
            return false;
    return length > 1;
}

bool list_is_abridged(list_walk walk)
{
    return walk.at && memmem(walk.at, (size_t)(walk.end - walk.at), "...", 3);
}
