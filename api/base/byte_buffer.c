#include "api/base/byte_buffer.h"

#include <string.h>

/* The strides are counted back from the end, so that the last copy is a short one. */
size_t room_towards(size_t needed, size_t expected)
{
    constexpr size_t STRIDE = 16;
    size_t room = expected + expected / STRIDE;
    while (room / STRIDE > needed)
        room /= STRIDE;
    return room > needed ? room : needed;
}

bool byte_buffer_append(context *ctx, byte_buffer *self, const void *bytes, size_t length)
{
    const size_t room = room_towards(self->length + length, self->expected);
    char *grown = context_reserve(ctx, self->bytes, &self->capacity, room, 1);
    if (!grown)
        return false;
    memcpy(grown + self->length, bytes, length);
    self->bytes = grown;
    self->length += length;
    return true;
}
