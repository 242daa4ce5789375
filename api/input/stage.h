/* A body passes through a chain of stages, such as gzip, then multipart, then text. */
#pragma once

#include "api/input/columns/builder.h"

typedef struct stage stage;
struct stage {
    bool (*feed)(stage *self, const char *bytes, size_t length);
    bool (*finish)(stage *self);
    void (*close)(stage *self); /* also closes the stages after it */
};

static inline void stage_close(stage *self)
{
    if (self)
        self->close(self);
}

typedef enum body_format {
    BODY_UNKNOWN,
    BODY_JSON, /* any of its forms */
    BODY_JSON_COLUMNS,
    BODY_JSON_ROWS,
    BODY_DELIMITED,
    BODY_SAFETENSORS,
    BODY_MULTIPART
} body_format;

/* What a Content-Type says. Absent parameters are empty. */
typedef struct media_type {
    body_format format;
    char charset[41];
    char boundary[71];
} media_type;

media_type media_type_parse(span header);

/* The value of a header's parameter, without quotes; `at` is NULL if there is none. */
span media_parameter(span header, const char *name);

/* Chooses the stages for bytes of this type, by the first of them. `layers` is how many wrappings
 * they came out of. */
stage *content_open(builder *columns, const media_type *type, unsigned layers);

/* These take `next` over, even when they fail, and fail if it is NULL. */
stage *gzip_open(context *ctx, stage *next);
stage *charset_open(context *ctx, const char *name, stage *next);

stage *multipart_open(builder *columns, const char *boundary, unsigned layers);
stage *safetensors_open(builder *columns);

/* Enough to keep every core busy, yet still in the cache when it is read. */
enum { TEXT_WINDOW_SIZE = 512 << 10 };

stage *text_open(builder *columns, body_format format, size_t window_size);
