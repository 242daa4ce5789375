/* SHA-256 over a sequence of values, which stands for them in a cache's key or an entity tag. */
#pragma once

#include <stddef.h>

/* All zero is that of no values. A copy can go on by itself. */
typedef struct digest {
    unsigned char bytes[32];
} digest;

void digest_add(digest *self, const void *bytes, size_t length);
void digest_text(digest *self, const char *text);
