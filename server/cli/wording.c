/* Turns the names of options in a problem's detail into flags. */
#include "server/cli/wording.h"

#include "api/options.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char WORD_LETTERS[] = "abcdefghijklmnopqrstuvwxyz_-";

static bool follows(const char *detail, const char *word, const char *lead)
{
    size_t length = strlen(lead);
    return (size_t)(word - detail) >= length && strncasecmp(word - length, lead, length) == 0;
}

/* Many options are plain words too, as in "a positive row", so their place has to tell. */
static bool names_option(const problem *failure, const char *word, size_t length)
{
    option which = option_named(word, length);
    if (which == OPTION_COUNT)
        return false;
    const char *detail = failure->detail;
    bool is_subject = word == detail && failure->kind != PROBLEM_INVALID_VALUE;
    return is_subject || word[length] == '=' || memchr(word, '_', length) ||
           follows(detail, word, "set ") || follows(detail, word, "leave ") ||
           (which == OPTION_CLASSES && follows(detail, word, " in "));
}

/* The length of a quotation, a word or one other character. */
static size_t token_length(const char *text)
{
    if (*text == '"') {
        const char *closing = strchrnul(text + 1, '"');
        return (size_t)(closing - text) + (*closing != '\0');
    }
    size_t length = strspn(text, WORD_LETTERS);
    return length > 0 ? length : 1;
}

void name_options_as_flags(problem *failure)
{
    if (failure->kind == PROBLEM_STORAGE_FAILED) /* its detail is a path */
        return;
    char worded[3 * sizeof failure->detail], *out = worded;
    for (const char *at = failure->detail; *at;) {
        size_t length = token_length(at);
        bool flag = names_option(failure, at, length);
        if (flag)
            out = stpcpy(out, "--");
        for (; length > 0; length--, at++)
            *out++ = (char)(flag && *at == '_' ? '-' : *at);
    }
    snprintf(failure->detail, sizeof failure->detail, "%.*s", (int)(out - worded), worded);
}
