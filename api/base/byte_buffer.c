#include "api/base/byte_buffer.h"

#include <string.h>

bool byte_buffer_append(context *ctx, byte_buffer *self, const void *bytes, size_t length)
{
    char *grown = context_reserve(ctx, self->bytes, &self->capacity, self->length + length, 1);
    if (!grown)
        return false;
    memcpy(grown + self->length, bytes, length);
    self->bytes = grown;
    self->length += length;
    return true;
}
