/* The syntax of delimited text. */
#include "api/input/csv/fields.h"

#include "api/input/scan/bytes.h"
#include "api/table/label.h"

static bool is_blank(char c, char separator)
{
    return (c == ' ' || c == '\t') && c != separator;
}

static const char *bare_end(const char *at, const char *end, char separator)
{
    return bytes_find(at, end, (unsigned char)separator, '\n', '\r');
}

const char *line_end(const char *at, const char *end)
{
    return bare_end(at, end, '\n');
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

static const char *fields_end_portable(const char *at, const char *end, char separator,
                                       size_t count)
{
    while ((at = field_end(at, end, separator)) && --count > 0)
        if (*at++ != separator)
            return nullptr;
    return at;
}

#ifdef BYTES_SSE2
#include <immintrin.h>

/* Bit i is set if an odd number of the bits up to i are. */
ALWAYS_INLINE uint64_t running_parity(uint64_t bits)
{
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* Counts the separators outside quotes. That is right as long as each quote that opens stands at
 * the start of a field or doubles another, and no line ends. All else is read field by field. */
AVX2 static const char *fields_end_avx2(const char *at, const char *end, char separator,
                                        size_t count)
{
    uint64_t quoted = 0, may_open = 1;
    size_t left = count;
    for (const char *block = at; block < end; block += 64) {
        const uint64_t separators = bytes_where_in_64(block, (unsigned char)separator);
        const uint64_t line_ends = bytes_where_in_64(block, '\n') | bytes_where_in_64(block, '\r');
        const uint64_t quotes = bytes_where_in_64(block, '"');
        quoted = -(quoted >> 63) ^ (quotes ? running_parity(quotes) : 0);
        const uint64_t stops = (separators | line_ends) & ~quoted;
        const uint64_t last = left <= 64 ? _pdep_u64(UINT64_C(1) << (left - 1), stops) : 0;
        const uint64_t stray = quotes & quoted & ~((separators | quotes) << 1 | may_open);
        if (RARELY((stray | line_ends) & (last - 1)))
            break;
        if (last)
            return block + __builtin_ctzll(last);
        left -= (size_t)__builtin_popcountll(stops);
        may_open = (separators | quotes) >> 63;
    }
    return fields_end_portable(at, end, separator, count);
}
#endif

const char *fields_end(const char *at, const char *end, char separator, size_t count)
{
    return BYTES_FASTEST(fields_end_avx2, fields_end_portable)(at, end, separator, count);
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
