/* Safetensors, gzip, forms and charsets. */
#include "tests/fuzz/agreement.h"

#include <stdcountof.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const types[] = {nullptr, "multipart/form-data; boundary=\"x;y\"",
                                        "text/csv; charset=utf-16"};
    span body = {(const char *)data, size};
    reading how = reading_for(body);
    for (size_t i = 0; i < countof(types); i++) {
        how.type = types[i];
        free(agreed_outcome(body, how));
    }
    return 0;
}
