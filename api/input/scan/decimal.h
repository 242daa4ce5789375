/* Reads numbers in two steps: a scan finds the parts of each, and then many are converted at once.
 * Done one by one, a conversion is a chain of instructions too long to overlap with the next. */
#pragma once

#include "api/input/scan/numeral.h"

#include <float.h>
#include <stdlib.h>

/* Gives each number its value. */
void decimal_convert(const numeral *scanned, size_t count);

/* Reads those numbers that need no scan, such as 0.123 or -1e-05. Bit i is set if number i is left
 * to the caller, as any may be. */
uint64_t decimal_read_batch(const decimal_batch *numbers);

/* As decimal_read, but most often it only appends the number to `*queue`, for decimal_convert.
 * The text needs BYTES_MARGIN on both sides. */
ALWAYS_INLINE const char *decimal_scan(const char *start, notation style, double *value,
                                       numeral **queue)
{
    const char *at = start + (*start == '-');
    unsigned whole = 1, places = 0;
    bool usual = bytes_is_digit(at[0]);
    if (RARELY(bytes_is_digit(at[1]))) {
        whole = bytes_leading_digits(at);
        usual &= at[0] != '0' && whole <= DECIMAL_MAX_DIGITS;
        if (RARELY(whole == 0 || whole > DBL_DIG) && style.exact &&
            numeral_is_too_large_whole((span){start, strspn(start, "+-0123456789") + 1},
                                       style.mark))
            return nullptr;
    }
    at += whole;
    if (USUALLY((unsigned char)*at == style.mark)) {
        places = bytes_leading_digits(at + 1);
        at += 1 + places;
        usual &= places > 0;
    }
    if (RARELY(!usual))
        return style.strict ? nullptr : decimal_read(start, style.mark, value);

    int exponent = (int)whole - DECIMAL_MAX_DIGITS;
    if (RARELY((*at | 0x20) == 'e')) {
        bool down = at[1] == '-';
        at += 1 + (down | (at[1] == '+'));
        if (!bytes_is_digit(*at))
            return nullptr;
        int power = 0;
        for (; bytes_is_digit(*at) && power < 1000; at++)
            power = power * 10 + (*at - '0');
        exponent += down ? -power : power;
        if (abs(exponent) > DECIMAL_MAX_EXPONENT || at - start > 64)
            return decimal_read(start, style.mark, value);
    }
    if (RARELY(whole + places > DECIMAL_MAX_DIGITS))
        return decimal_read(start, style.mark, value);
    *(*queue)++ = (numeral){start,
                            value,
                            (uint8_t)(whole + places),
                            (uint8_t)whole,
                            (int16_t)exponent,
                            (uint32_t)(at - start)};
    return at;
}
