/* Escapes, measures and shortens text, and formats coordinates without printf. */
#include "api/output/markup.h"

#include "api/output/terminal.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <utf8proc.h>

enum { COORDINATE_BYTES = 16 };

/* What to write in place of a character, or NULL to write it as it is. */
static const char *substitute(int32_t c)
{
    static const char *const ascii[128] = {['&'] = "&amp;",  ['<'] = "&lt;",   ['>'] = "&gt;",
                                           ['"'] = "&quot;", ['\''] = "&#39;", ['\t'] = " ",
                                           ['\n'] = " ",     ['\r'] = " "};
    if (c < 128 && ascii[c])
        return ascii[c];
    bool not_a_character = c >= REPLACEMENT_CHARACTER && c <= 0xFFFF;
    return is_control(c) || not_a_character ? "\uFFFD" : nullptr;
}

static void append_escaped(document *out, const char *text, const char *end)
{
    for (const char *at = text; at < end;) {
        const char *start = at;
        const char *other = substitute(next_character(&at));
        if (other) {
            document_append(out, text, (size_t)(start - text));
            document_text(out, other);
            text = at;
        }
    }
    document_append(out, text, (size_t)(end - text));
}

/* Writes backwards from `end`, and returns the start. */
static char *put_coordinate(char *end, double value)
{
    double size = fabs(value);
    unsigned hundredths = size < 1e6 ? (unsigned)lrint(size * 100) : 0;
    unsigned whole = hundredths / 100, fraction = hundredths % 100;
    if (fraction % 10)
        *--end = (char)('0' + fraction % 10);
    if (fraction) {
        *--end = (char)('0' + fraction / 10);
        *--end = '.';
    }
    do
        *--end = (char)('0' + whole % 10);
    while (whole /= 10);
    if (value < 0 && hundredths)
        *--end = '-';
    return end;
}

static void append_coordinate(document *out, double value)
{
    char buffer[COORDINATE_BYTES], *end = buffer + sizeof buffer;
    char *start = put_coordinate(end, value);
    document_append(out, start, (size_t)(end - start));
}

void markup_point(document *out, double x, double y)
{
    char buffer[2 * COORDINATE_BYTES], *end = buffer + sizeof buffer;
    char *start = put_coordinate(end, y);
    *--start = ',';
    start = put_coordinate(start, x);
    *--start = ' ';
    document_append(out, start, (size_t)(end - start));
}

void markup(document *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at; (at = strchr(format, '%')); format = at + (at[1] == 'z' ? 3 : 2)) {
        document_append(out, format, (size_t)(at - format));
        switch (at[1]) {
        case 's': {
            const char *text = va_arg(arguments, const char *);
            append_escaped(out, text, strchr(text, '\0'));
            break;
        }
        case 'f':
            append_coordinate(out, va_arg(arguments, double));
            break;
        case 'g':
            document_number(out, va_arg(arguments, double));
            break;
        case 'z':
            document_number(out, (double)va_arg(arguments, size_t));
            break;
        default:
            document_text(out, "%");
        }
    }
    va_end(arguments);
    document_text(out, format);
}

/* Latin letters as in Helvetica and Arial; the rest by the columns they take in a terminal. */
static double character_width(int32_t c)
{
    static const double by_columns[] = {0, 0.8, 1.1};
    if (c >= 0x1F000 && c < 0x20000) /* emoji */
        return 1.3;
    if (c >= 0x7F || c < ' ')
        return substitute(c) ? 1.1 : by_columns[utf8proc_charwidth(c)];
    if (strchr(" !'(),-./:;I[]fijlrt|", c))
        return 0.34;
    if (strchr("%@MWmw", c))
        return 1;
    return (c >= 'A' && c <= 'Z') || c == '&' ? 0.76 : 0.58;
}

double text_width(const char *text)
{
    double width = 0;
    while (*text)
        width += character_width(next_character(&text));
    return width;
}

/* The end of the longest start of `text` that is no wider than `ems`. Accents have no width, so
 * they stay with their letter. */
static const char *end_of_width(const char *text, double ems)
{
    for (const char *at = text; *at; text = at)
        if ((ems -= character_width(next_character(&at))) < 0)
            break;
    return text;
}

void markup_fitted(document *out, const char *text, double ems)
{
    double width = text_width(text), ellipsis = 1, widest_character = 1.3;
    if (width <= ems) {
        markup(out, "%s", text);
        return;
    }
    double half = (ems - ellipsis) / 2;
    append_escaped(out, text, end_of_width(text, half));
    markup(out, "…%s<title>%s</title>", end_of_width(text, width - half + widest_character), text);
}
