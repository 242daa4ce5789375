/* Converts numbers through number_parse. */
#include "api/input/scan/numeral.h"

#include "api/base/number.h"
#include "api/table/label.h"

#include <math.h>

bool numeral_is_too_large_whole(span text, int mark)
{
    static const char largest[] = "9007199254740992";
    const char *at = text.at, *end = at + text.length;
    at += at < end && (*at == '-' || *at == '+');
    while (at < end && *at == '0')
        at++;
    const char *stop = at;
    while (stop < end && bytes_is_digit(*stop))
        stop++;
    if (stop < end && (*stop == mark || (*stop | 0x20) == 'e'))
        return false;
    size_t digits = (size_t)(stop - at), most = sizeof largest - 1;
    return digits > most || (digits == most && memcmp(at, largest, most) > 0);
}

bool numeral_read_cell(span text, double *value)
{
    /* An exponent gives the nearest double to 0.455, which 45.5 / 100 need not be. */
    static const char hundredths[] = {'e', '-', '2'};
    char copy[LONGEST_NUMERAL + sizeof hundredths];
    if (span_is_percentage(text) && text.length <= LONGEST_NUMERAL) {
        text.length--;
        label_trim(&text.at, &text.length);
        memcpy(mempcpy(copy, text.at, text.length), hundredths, sizeof hundredths);
        text = (span){copy, text.length + sizeof hundredths};
    }
    return number_parse(text.at, text.at + text.length, value) == text.at + text.length;
}

const char *decimal_read(const char *at, int mark, double *value)
{
    char copy[LONGEST_NUMERAL];
    size_t length = 0;
    for (;; length++) {
        char c = at[length];
        if (length == sizeof copy)
            return nullptr;
        if ((unsigned char)c == mark)
            copy[length] = '.';
        else if (bytes_is_digit(c) || c == '-' || c == '+' || c == 'e' || c == 'E')
            copy[length] = c;
        else
            break;
    }
    const char *end = number_parse(copy, copy + length, value);
    return end && isfinite(*value) ? at + (end - copy) : nullptr;
}

void decimal_convert_portable(const numeral *scanned, size_t count)
{
    for (const numeral *item = scanned; item < scanned + count; item++) {
        const char *end = item->start + item->length;
        char mark = item->start[(*item->start == '-') + item->whole];
        if (item->digits > item->whole && mark != '.')
            decimal_read(item->start, mark, item->value);
        else
            number_parse(item->start, end, item->value);
    }
}
