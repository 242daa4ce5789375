/* Compresses a document as it is read. */
#include "server/http/gzip.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

struct gzip_encoder {
    struct isal_zstream stream;
    document *source;
    alignas(max_align_t) uint8_t tables[ISAL_DEF_LVL1_SMALL];
    uint8_t plain[64 << 10], packed[32 << 10];
    uint8_t *unread; /* of `packed` */
};

gzip_encoder *gzip_encoder_open(document *source)
{
    gzip_encoder *encoder = context_zeroed(source->ctx, 1, sizeof *encoder);
    if (!encoder)
        return nullptr;
    encoder->source = source;
    struct isal_zstream *stream = &encoder->stream;
    isal_deflate_init(stream);
    stream->next_out = encoder->unread = encoder->packed;
    stream->gzip_flag = IGZIP_GZIP;
    stream->level = 1; /* the first whose codes are fitted to the text */
    stream->level_buf = encoder->tables;
    stream->level_buf_size = sizeof encoder->tables;
    return encoder;
}

/* It always fills the same buffer, so a HEAD finds the length that a GET will send. */
static bool compress_more(gzip_encoder *encoder)
{
    struct isal_zstream *stream = &encoder->stream;
    stream->next_out = encoder->unread = encoder->packed;
    stream->avail_out = sizeof encoder->packed;
    while (stream->avail_out > 0 && stream->internal_state.state != ZSTATE_END) {
        if (stream->avail_in == 0 && !stream->end_of_stream) {
            stream->next_in = encoder->plain;
            stream->avail_in = (uint32_t)document_read(encoder->source, (char *)encoder->plain,
                                                       sizeof encoder->plain);
            stream->end_of_stream = stream->avail_in == 0;
        }
        if (isal_deflate(stream) != COMP_OK)
            break;
    }
    return stream->next_out > encoder->packed;
}

size_t gzip_encoder_read(gzip_encoder *encoder, char *buffer, size_t capacity)
{
    if (encoder->unread == encoder->stream.next_out && !compress_more(encoder))
        return 0;
    const size_t left = (size_t)(encoder->stream.next_out - encoder->unread);
    const size_t length = left < capacity ? left : capacity;
    memcpy(buffer, encoder->unread, length);
    encoder->unread += length;
    return length;
}

void gzip_encoder_close(gzip_encoder *encoder)
{
    if (encoder)
        context_free(encoder->source->ctx, encoder);
}
