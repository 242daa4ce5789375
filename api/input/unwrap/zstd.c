/* Decompresses zstd through libzstd. */
#include "api/input/unwrap/zstd.h"

#define ZSTD_STATIC_LINKING_ONLY /* for the allocator, so that the window counts as the request's  \
                                  */
#include <zstd.h>
#include <zstd_errors.h>

typedef struct zstd {
    stage base;
    context *ctx;
    stage *next;
    ZSTD_DCtx *decoder;
    bool between_frames; /* files that were joined hold several */
    char out[ZSTD_BLOCKSIZE_MAX];
} zstd;

bool is_zstd(span head)
{
    uint32_t magic = 0;
    if (head.length >= 2 * sizeof magic)
        memcpy(&magic, head.at, sizeof magic);
    return magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

static bool refuse(const zstd *self, size_t status)
{
    problem *failure = &self->ctx->problem;
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return problem_out_of_memory(failure);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return problem_set(failure, PROBLEM_UNSUPPORTED_FORMAT,
                           "The zstd data has a window over 128 MiB. Compress it without --long.");
    return problem_set(failure, PROBLEM_MALFORMED_BODY,
                       "The zstd data is damaged: %s. With curl, send it by --data-binary.",
                       ZSTD_getErrorName(status));
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    zstd *self = (zstd *)base;
    ZSTD_inBuffer in = {.src = bytes, .size = length};
    for (bool full = false; in.pos < in.size || (full && !self->between_frames);) {
        ZSTD_outBuffer out = {.dst = self->out, .size = sizeof self->out};
        size_t status = ZSTD_decompressStream(self->decoder, &out, &in);
        if (ZSTD_isError(status))
            return refuse(self, status);
        self->between_frames = status == 0;
        full = out.pos == out.size;
        if (out.pos && !self->next->feed(self->next, self->out, out.pos))
            return false;
    }
    return true;
}

static bool finish(stage *base)
{
    zstd *self = (zstd *)base;
    if (!self->between_frames)
        return problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                           "The zstd data ends early. Check that all of it was sent.");
    return self->next->finish(self->next);
}

static void close_zstd(stage *base)
{
    zstd *self = (zstd *)base;
    ZSTD_freeDCtx(self->decoder);
    stage_close(self->next);
    context_free(self->ctx, self);
}

static void *allocate(void *ctx, size_t size)
{
    return context_allocate(ctx, size, 1);
}

static void release(void *ctx, void *block)
{
    context_free(ctx, block);
}

stage *zstd_open(context *ctx, stage *next)
{
    zstd *self = next ? context_allocate(ctx, 1, sizeof *self) : nullptr;
    if (self) {
        self->base = (stage){feed, finish, close_zstd};
        self->ctx = ctx;
        self->next = next;
        self->between_frames = false;
        self->decoder = ZSTD_createDCtx_advanced((ZSTD_customMem){allocate, release, ctx});
        if (self->decoder)
            return &self->base;
    }
    context_free(ctx, self);
    stage_close(next);
    return nullptr;
}
