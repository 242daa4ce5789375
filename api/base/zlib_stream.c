/* Hands zlib's allocations to a context. */
#include "api/base/zlib_stream.h"

static void *allocate(void *ctx, unsigned count, unsigned size)
{
    return context_allocate(ctx, count, size);
}

static void release(void *ctx, void *block)
{
    context_free(ctx, block);
}

z_stream zlib_stream(context *ctx)
{
    return (z_stream){.zalloc = allocate, .zfree = release, .opaque = ctx};
}
