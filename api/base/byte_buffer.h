/* Bytes that are gathered piece by piece. */
#pragma once

#include "api/base/context.h"

/* All zero is empty. context_free its `bytes`. */
typedef struct byte_buffer {
    char *bytes;
    size_t length, capacity;
} byte_buffer;

[[nodiscard]] bool byte_buffer_append(context *ctx, byte_buffer *self, const void *bytes,
                                      size_t length);
