/* Finds and refuses a row of totals. */
#include "api/input/csv/total_row.h"

#include <stdcountof.h>
#include <strings.h>

static bool says_total(span text)
{
    static const char *const words[] = {"total", "totals", "grand total"};
    text.length -= text.length > 0 && text.at[text.length - 1] == ':';
    for (size_t i = 0; i < countof(words); i++)
        if (text.length == strlen(words[i]) && strncasecmp(text.at, words[i], text.length) == 0)
            return true;
    return false;
}

total_row total_row_find(const builder *columns, field_walk line, size_t shift)
{
    total_row found = {};
    const char *start = line.at;
    for (size_t i = 0; i < columns->all.count + shift && field_walk_next(&line); i++) {
        bool quoted;
        span text = field_content(line.field, &quoted);
        if (says_total(text) &&
            (i < shift || columns->all.items[i - shift]->role == ROLE_IGNORED)) {
            memcpy(found.word, text.at, text.length);
            found.line = window_line(line.text, start);
            break;
        }
    }
    return found;
}

total_row total_row_find_before(const builder *columns, const window *text, char separator,
                                size_t shift)
{
    window row = *text;
    for (row.end = text->at; row.end > row.begin && (row.end[-1] == '\n' || row.end[-1] == '\r');)
        row.end--;
    for (row.at = row.end; row.at > row.begin && row.at[-1] != '\n' && row.at[-1] != '\r';)
        row.at--;
    row.last = true;
    return total_row_find(columns, (field_walk){.text = &row, .separator = separator, .at = row.at},
                          shift);
}

bool total_row_check(const total_row *last, const builder *columns, size_t rows)
{
    if (!*last->word || rows < 2)
        return true;
    for (size_t i = 0; i < columns->all.count; i++) {
        const column *source = columns->all.items[i];
        if (source->role != ROLE_IGNORED && column_is_missing(source, (rows - 1) * source->width))
            return true;
    }
    problem *failure = &columns->in.ctx->problem;
    problem_set(failure, PROBLEM_INVALID_VALUE,
                "The last row says \"%s\", so it seems to sum the others. Remove it; or, if it is "
                "a case like them, move it up.",
                last->word);
    return problem_locate(failure, nullptr, (int64_t)rows - 1, last->line);
}
