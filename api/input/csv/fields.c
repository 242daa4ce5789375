/* The syntax of delimited text, and the search for its header. */
#include "api/input/csv/fields.h"

#include "api/input/scan/bytes.h"

static bool is_blank(char c, char separator)
{
    return (c == ' ' || c == '\t') && c != separator;
}

static const char *bare_end(const char *at, const char *end, char separator)
{
    return bytes_find(at, end, (unsigned char)separator, '\n', '\r');
}

const char *field_end(const char *at, const char *end, char separator)
{
    const char *opening = at;
    while (is_blank(*opening, separator))
        opening++;
    if (*opening != '"')
        return bare_end(at, end, separator);

    const char *closing = opening - 1;
    do
        closing = bytes_find(closing + 2, end, '"', '"', '"');
    while (closing < end && closing[1] == '"');
    if (closing == end)
        return end + 1;

    const char *after = closing + 1, *stop = bare_end(after, end, separator);
    while (is_blank(*after, separator))
        after++;
    /* Text may go on after its quote ("Hi" she said), but a stray quote must not swallow rows. */
    return after == stop || bytes_find(opening, closing, '\n', '\r', '\r') >= closing ? stop
                                                                                      : nullptr;
}

span field_content(span field, bool *quoted)
{
    label_trim(&field.at, &field.length);
    *quoted = field.length >= 2 && field.at[0] == '"' && field.at[field.length - 1] == '"';
    return *quoted ? (span){field.at + 1, field.length - 2} : field;
}

static const char *past_spaces(const char *at, char separator)
{
    while (separator == ' ' && *at == ' ')
        at++;
    return at;
}

bool field_walk_next(field_walk *walk)
{
    if (walk->state != LINE_OPEN)
        return false;
    const char *end = walk->text->end, *start = past_spaces(walk->at, walk->separator);
    const char *stop = field_end(start, end, walk->separator);
    if (!stop || stop > end) {
        walk->state = stop && !walk->text->last ? LINE_CUT_SHORT : LINE_UNCLOSED;
        return false;
    }
    walk->field = (span){start, (size_t)(stop - start)};
    stop = past_spaces(stop, walk->separator);
    if (stop < end && *stop != '\n' && *stop != '\r') {
        walk->at = stop + (walk->separator != ' ');
        return true;
    }
    /* A final \r may be the first half of \r\n. */
    bool cut_short = stop + (*stop == '\r') == end && !walk->text->last;
    walk->state = cut_short ? LINE_CUT_SHORT : LINE_ENDED;
    walk->at = stop == end ? end : stop + 1 + (stop[0] == '\r' && stop[1] == '\n');
    return !cut_short;
}

/* ---- The header ----------------------------------------------------------------------------- */

constexpr int MOST_TITLE_LINES = 100;
constexpr ptrdiff_t MOST_TITLE_BYTES = 1 << 19;

typedef struct candidate {
    field_walk start;
    int needs_met; /* labels; scores or predictions */
    size_t fields;
} candidate;

static progress rate(const builder *columns, field_walk walk, candidate *best)
{
    candidate line = {.start = walk};
    unsigned found = 0;
    for (; field_walk_next(&walk); line.fields++) {
        bool quoted;
        role which;
        if (!builder_role_of(columns, field_content(walk.field, &quoted), &which))
            return READ_FAILED;
        found |= 1U << which;
        if (line.fields > columns->in.ctx->limits->most[LIMIT_columns])
            walk.state = LINE_ENDED; /* it will be refused as too wide, if it is the header */
    }
    line.needs_met =
        !!(found & 1U << ROLE_LABELS) + !!(found & (1U << ROLE_SCORES | 1U << ROLE_PREDICTIONS));
    bool better = line.needs_met != best->needs_met ? line.needs_met > best->needs_met
                                                    : line.fields > best->fields;
    /* Any title has spaces, so they separate only what is plainly a header. */
    if (better && walk.state == LINE_ENDED && (walk.separator != ' ' || line.needs_met == 2))
        *best = line;
    return walk.state == LINE_ENDED ? READ_ON : READ_MORE;
}

/* READ_MORE if the window ended before the search did. */
static progress search(const builder *columns, const window *text, const char *separators,
                       candidate *best)
{
    const char *at = text->at;
    bool patient = !text->last && text->end - at < MOST_TITLE_BYTES;
    for (int line = 0; line < MOST_TITLE_LINES && best->needs_met < 2; line++) {
        at += strspn(at, "\r\n");
        const char *line_end = bare_end(at, text->end, '\n');
        if (line_end == text->end && !text->last)
            return patient || line == 0 ? READ_MORE : READ_ON;
        if (at == text->end)
            break;
        if (*at == '#') /* numpy.savetxt's header */
            at += 1 + strspn(at + 1, " ");
        for (const char *separator = separators; *separator && best->needs_met < 2; separator++) {
            progress state =
                rate(columns, (field_walk){.text = text, .separator = *separator, .at = at}, best);
            if (state == READ_FAILED || (state == READ_MORE && patient))
                return state;
        }
        at = line_end;
    }
    return READ_ON;
}

progress field_find_header(const builder *columns, const window *text, field_walk *header)
{
    candidate best = {.start = {.text = text, .separator = ',', .at = text->at}};
    progress state = search(columns, text, ",;\t|", &best);
    if (state == READ_ON)
        state = search(columns, text, " ", &best);
    *header = best.start;
    return state;
}
