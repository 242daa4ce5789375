/* The reader of delimited text. */
#include "tests/fuzz/agreement.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span body = {(const char *)data, size};
    reading how = reading_for(body);
    how.window = TEXT_WINDOW_SIZE;
    how.format = BODY_DELIMITED;
    free(agreed_outcome(body, how));
    return 0;
}
