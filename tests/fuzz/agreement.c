/* Holds the fast path to the format's own reader. */
#include "tests/fuzz/agreement.h"

#include "api/input/fast_path/pattern.h"

#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>

static bool matching = true;

void real_match(const pattern *self, text_range *part,
                const char *end) __asm__("__real_pattern_match");
void match(const pattern *self, text_range *part, const char *end) __asm__("__wrap_pattern_match");

void match(const pattern *self, text_range *part, const char *end)
{
    if (matching)
        real_match(self, part, end);
}

const char *real_match_around(const pattern *self, const char *at, const char *end, size_t row,
                              new_label *found) __asm__("__real_pattern_match_around");
const char *match_around(const pattern *self, const char *at, const char *end, size_t row,
                         new_label *found) __asm__("__wrap_pattern_match_around");

const char *match_around(const pattern *self, const char *at, const char *end, size_t row,
                         new_label *found)
{
    return matching ? real_match_around(self, at, end, row, found) : nullptr;
}

void require(bool holds, const char *found, const char *expected)
{
    if (!holds) {
        fprintf(stderr, "found:    %s\nexpected: %s\n", found, expected);
        abort();
    }
}

reading reading_for(span body)
{
    static const char *const queries[] = {"",
                                          "missing=drop",
                                          "scores=a,b&missing=drop",
                                          "",
                                          "scores=p*",
                                          "labels=@1&scores=@2",
                                          "header=none&labels=@1&scores=*&missing=drop"};
    return (reading){.query = queries[body.length % countof(queries)],
                     .comparing = body.length % 8 == 7};
}

static char *read_unmatched(span body, reading *how)
{
    matching = false;
    char *outcome = read_body(body, how);
    matching = true;
    return outcome;
}

char *read_slowly(span body, reading how)
{
    return read_unmatched(body, &how);
}

/* libzstd withholds what it has decoded of a piece in which it then finds damage. So the pieces
 * decide whether a fault in that text is found first, and only the refusal is certain. */
static bool blames_zstd(const reading *how)
{
    return strstr(how->problem.detail, "zstd data is damaged");
}

char *agreed_outcome(span body, reading how)
{
    char *expected = read_unmatched(body, &how);
    const bool damaged = blames_zstd(&how);
    size_t random =
        dictionary_hash(0, dictionary_head_of(body.at, body.length), body.at, body.length);
    for (how.threads = 0; how.threads < 2; how.threads++, random >>= 16) {
        how.piece = random % 13;
        if (how.window)
            how.window = 1 + random % (body.length + 1);
        char *found = read_body(body, &how);
        require(damaged || blames_zstd(&how) ? *found == '!' && *expected == '!'
                                             : strcmp(found, expected) == 0,
                found, expected);
        free(found);
    }
    return expected;
}
