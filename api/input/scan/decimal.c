/* Converts numbers through number_parse, or chooses the vector code. */
#include "api/input/scan/decimal.h"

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

void decimal_convert(const numeral *scanned, size_t count)
{
    BYTES_FASTEST(decimal_convert_avx2, decimal_convert_portable)(scanned, count);
}

static uint64_t leave_all(const decimal_batch *numbers)
{
    (void)numbers;
    return UINT64_MAX;
}

uint64_t decimal_read_batch(const decimal_batch *numbers)
{
    uint64_t left = BYTES_FASTEST(decimal_read_batch_avx2, leave_all)(numbers);
    return numbers->count < DECIMAL_QUEUE ? left & ((UINT64_C(1) << numbers->count) - 1) : left;
}
