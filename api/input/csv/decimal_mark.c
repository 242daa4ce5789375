/* Tells decimal marks from thousands separators. */
#include "api/input/csv/decimal_mark.h"

#include <stdio.h>

span with_decimal_point(span text, char copy[static LONGEST_NUMERAL])
{
    const char *comma = memchr(text.at, ',', text.length);
    if (!comma || text.length > LONGEST_NUMERAL)
        return text;
    memcpy(copy, text.at, text.length);
    copy[comma - text.at] = '.';
    double value;
    return numeral_read_cell((span){copy, text.length}, &value) ? (span){copy, text.length} : text;
}

static bool could_group_thousands(span number, const char *point)
{
    const char *first = number.at + (*number.at == '-' || *number.at == '+');
    return number.at + number.length - point == 4 && point > first && point - first <= 3 &&
           *first != '0' && bytes_is_digit(point[1]) && bytes_is_digit(point[2]) &&
           bytes_is_digit(point[3]);
}

bool decimal_mark_note(decimal_mark *self, char separator, const column *source, size_t row,
                       span *text, char copy[static LONGEST_NUMERAL])
{
    label_trim(&text->at, &text->length);
    const span written = *text;
    *text = with_decimal_point(written, copy);
    const char sign = text->at == copy ? ',' : '.', *point = memchr(text->at, '.', text->length);
    double value;
    if (!point || (self->is_certain && self->sign == sign) || !numeral_read_cell(*text, &value))
        return true;
    if (self->sign && self->sign != sign)
        return column_refuse(source, row, PROBLEM_INVALID_VALUE,
                             "has %.*s, but earlier numbers have a %s. Use one decimal mark, and "
                             "no thousands separators.",
                             SPAN_SHOWN(written), sign == '.' ? "comma" : "point");
    if (!self->sign) {
        *self = (decimal_mark){.sign = sign, .first = {.source = source, .row = row}};
        snprintf(self->first.text, sizeof self->first.text, "%.*s", SPAN_SHOWN(written));
    }
    /* Semicolons are what spreadsheets write where the comma is taken. A whole number has no use
     * for a decimal point, so there a point shows nothing. */
    self->is_certain = !could_group_thousands(*text, point) ||
                       (sign == ',' ? separator == ';' : !roles[source->role].whole);
    return true;
}

bool decimal_mark_check(const decimal_mark *self)
{
    if (!self->sign || self->is_certain)
        return true;
    return column_refuse(self->first.source, self->first.row, PROBLEM_INVALID_VALUE,
                         "has %s, and nothing in the file shows whether its %s marks decimals or "
                         "thousands. Write numbers with no thousands separator, %s.",
                         self->first.text, self->sign == ',' ? "comma" : "point",
                         self->sign == ',' ? "and with a decimal point"
                                           : "and whole ones with no decimals");
}
