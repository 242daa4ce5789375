/* Converts numbers through number_parse. */
#include "api/input/scan/numeral.h"

#include "api/number.h"

#include <math.h>

const char *decimal_read(const char *at, int mark, double *value)
{
    char copy[128];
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
