/* The fast decimal reader, against number_parse and strtod. */
#include "api/input/decimal.h"
#include "api/input/json_syntax.h"
#include "api/number.h"
#include "tests/fuzz/agreement.h"

#include <stdlib.h>

/* The input comes after enough numbers with exponents to bring in the loop for those. */
static void check_run(const uint8_t *data, size_t size)
{
    static const char alphabet[] = "0123456789.e-,.,";
    char padded[16 * BYTES_MARGIN] = {0}, *start = padded + BYTES_MARGIN, *end = start;
    for (size_t i = 0; i < size % 2 * DECIMAL_QUEUE; i++)
        end = stpcpy(end, "1.5e-05,");
    for (size_t i = 0; i < size; i++)
        *end++ = alphabet[data[i] % 16];
    end = stpcpy(end, ",1,2,3,");

    double values[2 * DECIMAL_QUEUE];
    decimal_run run = {start, end, {end - 1, 1}, values, values + 2 * DECIMAL_QUEUE};
    decimal_read_run(&run);
    for (const double *value = values; value < run.values; value++, start = end + 1) {
        json_fault fault;
        require(*value == strtod(start, &end) && *end == ',', start, "the same value");
        require(json_scan_value(start, &fault) == end, start, "JSON's grammar");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char alphabet[] = "0123456789.e-+09";
    char padded[3 * BYTES_MARGIN] = {0}, *text = padded + BYTES_MARGIN;
    size = size < BYTES_MARGIN ? size : BYTES_MARGIN;
    for (size_t i = 0; i < size; i++)
        text[i] = alphabet[data[i] % 16];

    double fast, slow;
    numeral queue[1] = {0}, *next = queue;
    const char *end = decimal_scan(text, (notation){.mark = '.', .strict = size % 2}, &fast, &next);
    decimal_convert(queue, (size_t)(next - queue));
    if (end) {
        require(number_parse(text, text + size, &slow) == end, text, "the same end");
        require(fast == slow && fast == strtod(text, NULL) && !signbit(fast) == !signbit(slow),
                text, "the same value");
    }
    check_run(data, size);
    return 0;
}
