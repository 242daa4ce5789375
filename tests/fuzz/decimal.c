/* The fast decimal reader, against number_parse and strtod. */
#include "api/input/decimal.h"
#include "api/number.h"
#include "tests/fuzz/agreement.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char alphabet[] = "0123456789.e-+09";
    char padded[3 * BYTES_MARGIN] = {0}, *text = padded + BYTES_MARGIN;
    size = size < BYTES_MARGIN ? size : BYTES_MARGIN;
    for (size_t i = 0; i < size; i++)
        text[i] = alphabet[data[i] % 16];

    double fast, slow;
    const char *end = decimal_read(text, (notation){.mark = '.', .strict = size % 2}, &fast);
    if (end) {
        require(number_parse(text, text + size, &slow) == end, text, "the same end");
        require(fast == slow && fast == strtod(text, NULL) && !signbit(fast) == !signbit(slow),
                text, "the same value");
    }
    return 0;
}
