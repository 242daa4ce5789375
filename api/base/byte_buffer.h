/* Bytes that are gathered piece by piece. */
#pragma once

#include "api/base/context.h"

/* All zero is empty. context_free its `bytes`. */
typedef struct byte_buffer {
    char *bytes;
    size_t length, capacity;
    size_t expected; /* its length in the end, or 0. Only a claim. */
} byte_buffer;

/* How many items to make room for, on the way to a number that is only claimed. Growing may copy,
 * so it goes in long strides, but a false claim gets no more than one stride. */
size_t room_towards(size_t needed, size_t expected);

[[nodiscard]] bool byte_buffer_append(context *ctx, byte_buffer *self, const void *bytes,
                                      size_t length);
