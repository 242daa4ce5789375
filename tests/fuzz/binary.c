/* Safetensors, gzip, forms and charsets. */
#include "tests/fuzz/agreement.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const types[] = {NULL, "multipart/form-data; boundary=\"x;y\"",
                                        "text/csv; charset=utf-16"};
    span body = {(const char *)data, size};
    reading how = reading_for(body);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        how.type = types[i];
        free(agreed_outcome(body, how));
    }
    return 0;
}
