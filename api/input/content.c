/* Tells from a type and the first bytes what a body is, and counts its size. */
#include "api/input/content.h"

#include "api/input/arrow/file.h"
#include "api/input/tensor/safetensors.h"
#include "api/input/text.h"
#include "api/input/unwrap/charset.h"
#include "api/input/unwrap/gzip.h"
#include "api/input/unwrap/multipart.h"
#include "api/input/unwrap/zstd.h"

#include <stdcountof.h>

/* Enough for a gzipped file in a form that is itself sent with Content-Encoding. */
static constexpr int MOST_LAYERS = 3;

typedef struct content {
    stage base;
    builder *columns;
    media_type type;
    unsigned layers;
    uint64_t size;
    char head[16];
    stage *next; /* once `head` is full */
} content;

#define SIGNATURE(bytes) {bytes, sizeof(bytes) - 1}
static const char as_csv[] = "Save it as CSV.";
static const char as_tensors[] = "Send safetensors, CSV or JSON.";
static const char as_gzip[] = "Unpack it, or compress it with gzip or zstd.";

static const struct {
    span signature;
    const char *what, *cure;
} foreign[] = {
    {SIGNATURE("PK\3\4"), "an Excel workbook or another zip archive", "Save the table as CSV."},
    {SIGNATURE("\xD0\xCF\x11\xE0"), "an Excel workbook", as_csv},
    {SIGNATURE("FEA1\0"), "a file of Feather's first version", "Save it as Parquet."},
    {SIGNATURE("\x93NUMPY"), "a NumPy array", as_tensors},
    {SIGNATURE("\x89HDF"), "an HDF5 file", as_tensors},
    {SIGNATURE("\x80\4\x95"), "a Python pickle", as_tensors},
    {SIGNATURE("\x80\5\x95"), "a Python pickle", as_tensors},
    {SIGNATURE("\xFD\x37zXZ"), "compressed with xz", as_gzip},
    {SIGNATURE("BZh91AY"), "compressed with bzip2", as_gzip},
};

static bool starts_with(span head, span signature)
{
    return head.length >= signature.length && memcmp(head.at, signature.at, signature.length) == 0;
}

/* A header's length as 8 bytes, little end first, and then the header. */
static bool is_safetensors(span head)
{
    return head.length > 8 && memcmp(head.at + 4, "\0\0\0\0{", 5) == 0;
}

static stage *open_text(const content *self, span head)
{
    context *ctx = self->columns->in.ctx;
    const char *charset = self->type.charset;
    if (!charset_is_utf8(charset))
        return charset_open(ctx, charset,
                            text_open(self->columns, self->type.format, TEXT_WINDOW_SIZE));
    if (starts_with(head, (span)SIGNATURE("\xFF\xFE")) ||
        starts_with(head, (span)SIGNATURE("\xFE\xFF")) || memchr(head.at, '\0', head.length)) {
        problem_set(
            &ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
            "The body is UTF-16 text or binary data. Save it as UTF-8, or name its "
            "encoding, as in Content-Type: text/csv; charset=utf-16 (or --charset utf-16).");
        return nullptr;
    }
    return text_open(self->columns, self->type.format, TEXT_WINDOW_SIZE);
}

static stage *open_next(const content *self, span head)
{
    context *ctx = self->columns->in.ctx;
    if (is_safetensors(head))
        return safetensors_open(self->columns);
    if (starts_with(head, (span)SIGNATURE("\x1F\x8B")))
        return gzip_open(ctx, content_open(self->columns, &self->type, self->layers + 1));
    if (is_zstd(head))
        return zstd_open(ctx, content_open(self->columns, &self->type, self->layers + 1));
    if (is_arrow_file(head))
        return arrow_file_open(self->columns);
    if (self->type.format == BODY_MULTIPART)
        return multipart_open(self->columns, self->type.boundary, content_open, self->layers + 1);
    for (size_t i = 0; i < countof(foreign); i++) {
        if (starts_with(head, foreign[i].signature)) {
            problem_set(&ctx->problem, PROBLEM_UNSUPPORTED_FORMAT, "The body is %s. %s",
                        foreign[i].what, foreign[i].cure);
            return nullptr;
        }
    }
    if (self->type.format == BODY_ARROW)
        return arrow_file_open(self->columns);
    return self->type.format == BODY_SAFETENSORS ? safetensors_open(self->columns)
                                                 : open_text(self, head);
}

static bool begin(content *self, size_t head_length)
{
    self->next = open_next(self, (span){self->head, head_length});
    return self->next && self->next->feed(self->next, self->head, head_length);
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    content *self = (content *)base;
    uint64_t held = self->size;
    self->size += length;
    if (!context_allows(self->columns->in.ctx, LIMIT_body_bytes, self->size))
        return false;
    if (!self->next) {
        size_t taken = self->size < sizeof self->head ? length : sizeof self->head - held;
        memcpy(self->head + held, bytes, taken);
        if (self->size < sizeof self->head)
            return true;
        if (!begin(self, sizeof self->head))
            return false;
        bytes += taken;
        length -= taken;
    }
    return self->next->feed(self->next, bytes, length);
}

static bool finish(stage *base)
{
    content *self = (content *)base;
    return (self->next || begin(self, self->size)) && self->next->finish(self->next);
}

static void close_content(stage *base)
{
    content *self = (content *)base;
    stage_close(self->next);
    context_free(self->columns->in.ctx, self);
}

stage *content_open(builder *columns, const media_type *type, unsigned layers)
{
    context *ctx = columns->in.ctx;
    if (layers > MOST_LAYERS) {
        problem_set(&ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
                    "The data is wrapped more than %d times. Compress it once.", MOST_LAYERS);
        return nullptr;
    }
    content *self = context_allocate(ctx, 1, sizeof *self);
    if (!self)
        return nullptr;
    *self = (content){
        .base = {feed, finish, close_content}, .columns = columns, .type = *type, .layers = layers};
    return &self->base;
}
