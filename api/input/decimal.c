/* Converts numbers through number_parse, or chooses the vector code. */
#include "api/input/decimal.h"

#include "api/number.h"

#include <math.h>

const char *decimal_read(const char *at, int mark, double *value)
{
    char copy[128];
    size_t length = 0;
    for (;; length++) {
        char c = at[length];
        if (length == sizeof copy)
            return NULL;
        if ((unsigned char)c == mark)
            copy[length] = '.';
        else if (bytes_is_digit(c) || c == '-' || c == '+' || c == 'e' || c == 'E')
            copy[length] = c;
        else
            break;
    }
    const char *end = number_parse(copy, copy + length, value);
    return end && isfinite(*value) ? at + (end - copy) : NULL;
}

void decimal_convert_portable(const numeral *scanned, size_t count)
{
    for (const numeral *item = scanned; item < scanned + count; item++) {
        const char *end = item->start + item->length;
        char mark = item->digits_end[-1 - item->places];
        if (item->places && mark != '.')
            decimal_read(item->start, mark, item->value);
        else
            number_parse(item->start, end, item->value);
    }
}

#ifdef BYTES_SSE2

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
}

void decimal_convert(const numeral *scanned, size_t count)
{
    (has_avx2() ? decimal_convert_avx2 : decimal_convert_portable)(scanned, count);
}

void decimal_read_run(decimal_run *run)
{
    if (has_avx2())
        decimal_read_run_avx2(run);
}

#else

void decimal_convert(const numeral *scanned, size_t count)
{
    decimal_convert_portable(scanned, count);
}

void decimal_read_run(decimal_run *run)
{
    (void)run;
}

#endif
