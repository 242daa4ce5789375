/* Edit distance between names, with no regard to letter case or to - against _. */
#include "api/base/spelling.h"

#include "api/base/integers.h"

#include <ctype.h>
#include <string.h>

static constexpr size_t LONGEST_NAME = 40;
static constexpr size_t EDIT = 4;       /* what a changed letter costs */
static constexpr size_t COMPLETION = 1; /* and one that is left off the end */

static int plain(char letter)
{
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

/* Levenshtein's distance, except that letters left off the end are cheap: "cost" is nearer to
 * "cost_ratio" than to "counts". */
static size_t distance(const char *typed, const char *name)
{
    size_t typed_length = strnlen(typed, LONGEST_NAME), length = strnlen(name, LONGEST_NAME);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j * EDIT;
    for (size_t i = 1; i <= typed_length; i++) {
        size_t diagonal = row[0], insertion = i == typed_length ? COMPLETION : EDIT;
        row[0] = i * EDIT;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (plain(typed[i - 1]) == plain(name[j - 1]) ? 0 : EDIT);
            diagonal = row[j];
            row[j] = lesser_size(replaced, lesser_size(row[j] + EDIT, row[j - 1] + insertion));
        }
    }
    return row[length];
}

void spelling_offer(spelling *search, const char *name)
{
    size_t apart = distance(search->typed, name);
    if (!search->nearest || apart < search->distance) {
        search->nearest = name;
        search->distance = apart;
    }
}
