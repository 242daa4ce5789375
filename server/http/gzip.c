/* Compresses a document as it is read. */
#include "server/http/gzip.h"

#include "api/base/zlib_stream.h"

static constexpr int MEMORY_LEVEL = 8;

struct gzip_encoder {
    z_stream stream;
    document *source;
    bool source_ended;
    char plain[32 << 10];
};

gzip_encoder *gzip_encoder_open(document *source)
{
    gzip_encoder *encoder = context_allocate(source->ctx, 1, sizeof *encoder);
    if (!encoder)
        return nullptr;
    encoder->stream = zlib_stream(source->ctx);
    encoder->source = source;
    encoder->source_ended = false;
    if (deflateInit2(&encoder->stream, Z_BEST_SPEED, Z_DEFLATED, ZLIB_GZIP, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) == Z_OK)
        return encoder;
    context_free(source->ctx, encoder);
    return nullptr;
}

size_t gzip_encoder_read(gzip_encoder *encoder, char *buffer, size_t capacity)
{
    z_stream *stream = &encoder->stream;
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = (uInt)capacity;
    do {
        if (stream->avail_in == 0 && !encoder->source_ended) {
            size_t length = document_read(encoder->source, encoder->plain, sizeof encoder->plain);
            stream->next_in = (Bytef *)encoder->plain;
            stream->avail_in = (uInt)length;
            encoder->source_ended = length == 0;
        }
    } while (deflate(stream, encoder->source_ended ? Z_FINISH : Z_NO_FLUSH) == Z_OK &&
             stream->avail_out > 0);
    return capacity - stream->avail_out;
}

void gzip_encoder_close(gzip_encoder *encoder)
{
    if (!encoder)
        return;
    deflateEnd(&encoder->stream);
    context_free(encoder->source->ctx, encoder);
}
