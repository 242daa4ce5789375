/* Inflates gzip through zlib. */
#include "api/input/unwrap/gzip.h"

#include "api/base/zlib_stream.h"

#include <limits.h>

typedef struct gzip {
    stage base;
    context *ctx;
    stage *next;
    z_stream stream;
    bool between_members; /* files that were joined hold several */
    char out[1 << 16];
} gzip;

static bool inflate_some(gzip *self)
{
    z_stream *stream = &self->stream;
    if (self->between_members)
        inflateReset(stream);
    stream->next_out = (Bytef *)self->out;
    stream->avail_out = sizeof self->out;
    int status = inflate(stream, Z_NO_FLUSH);
    self->between_members = status == Z_STREAM_END;
    /* What came before a fault goes on first, so the message is the same however it is split. */
    if (status == Z_MEM_ERROR ||
        !self->next->feed(self->next, self->out, sizeof self->out - stream->avail_out))
        return false;
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        return problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                           "The gzip data is damaged: %s. With curl, send it by --data-binary.",
                           stream->msg ? stream->msg : "unknown fault");
    return true;
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    gzip *self = (gzip *)base;
    z_stream *stream = &self->stream;
    stream->next_in = (const Bytef *)bytes;
    while (length || (stream->avail_out == 0 && !self->between_members)) {
        /* Writers of tapes and blocks pad a stream with zeros, with which no member starts. */
        if (self->between_members && *stream->next_in == 0) {
            stream->next_in++;
            length--;
            continue;
        }
        unsigned offered = length < UINT_MAX ? (unsigned)length : UINT_MAX;
        stream->avail_in = offered;
        if (!inflate_some(self))
            return false;
        length -= offered - stream->avail_in;
    }
    return true;
}

static bool finish(stage *base)
{
    gzip *self = (gzip *)base;
    if (!self->between_members)
        return problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                           "The gzip data ends early. Check that all of it was sent.");
    return self->next->finish(self->next);
}

static void close_gzip(stage *base)
{
    gzip *self = (gzip *)base;
    inflateEnd(&self->stream);
    stage_close(self->next);
    context_free(self->ctx, self);
}

stage *gzip_open(context *ctx, stage *next)
{
    gzip *self = next ? context_allocate(ctx, 1, sizeof *self) : nullptr;
    if (self) {
        self->base = (stage){feed, finish, close_gzip};
        self->ctx = ctx;
        self->next = next;
        self->stream = zlib_stream(ctx);
        self->between_members = false;
        if (inflateInit2(&self->stream, ZLIB_GZIP) == Z_OK)
            return &self->base;
    }
    context_free(ctx, self);
    stage_close(next);
    return nullptr;
}
