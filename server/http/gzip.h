/* Compresses a document as it is read. */
#pragma once

#include "api/output/document.h"

typedef struct gzip_encoder gzip_encoder;

/* Takes its memory from the document's context. */
[[nodiscard]] gzip_encoder *gzip_encoder_open(document *source);

/* As document_read, but it may give less than there is room for. */
size_t gzip_encoder_read(gzip_encoder *encoder, char *buffer, size_t capacity);

/* NULL is allowed. */
void gzip_encoder_close(gzip_encoder *encoder);
