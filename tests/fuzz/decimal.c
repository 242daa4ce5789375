/* The fast decimal reader, against number_parse and strtod. */
#include "api/input/scan/decimal.h"
#include "api/base/number.h"
#include "api/input/scan/decimal_avx2.h"
#include "api/input/scan/json_syntax.h"
#include "tests/fuzz/agreement.h"

#include <stdlib.h>

/* Each place in the text is the start of a number. */
static void check_batch(const uint8_t *data, size_t size)
{
    static const char alphabet[] = "0123456789.e-,.,";
    char padded[3 * BYTES_MARGIN] = {}, *text = padded + BYTES_MARGIN;
    const char *starts[DECIMAL_QUEUE], *ends[DECIMAL_QUEUE];
    for (size_t i = 0; i < size; i++) {
        text[i] = alphabet[data[i] % 16];
        starts[i] = text + i;
    }
    double values[DECIMAL_QUEUE];
    uint64_t left = decimal_read_batch(&(decimal_batch){starts, size, '.', ',', ends, values});
    for (size_t i = 0; i < size; i++) {
        if (left >> i & 1)
            continue;
        char *end;
        json_fault fault;
        double expected = strtod(starts[i], &end);
        require(values[i] == expected && !signbit(values[i]) == !signbit(expected), starts[i],
                "the same value");
        require(ends[i] == end && *end == ',', starts[i], "the same end");
        require(json_scan_value(starts[i], &fault) == end, starts[i], "JSON's grammar");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char alphabet[] = "0123456789.e-+09";
    char padded[3 * BYTES_MARGIN] = {}, *text = padded + BYTES_MARGIN;
    size = size < BYTES_MARGIN ? size : BYTES_MARGIN;
    for (size_t i = 0; i < size; i++)
        text[i] = alphabet[data[i] % 16];

    double fast, slow;
    numeral queue[1] = {}, *next = queue;
    const char *end = decimal_scan(text, (notation){.mark = '.', .strict = size % 2}, &fast, &next);
    decimal_convert(queue, (size_t)(next - queue));
    if (end) {
        require(number_parse(text, text + size, &slow) == end, text, "the same end");
        require(fast == slow && fast == strtod(text, nullptr) && !signbit(fast) == !signbit(slow),
                text, "the same value");
    }
    check_batch(data, size);
    return 0;
}
