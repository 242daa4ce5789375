/* Content-Type, and headers of its form. */
#pragma once

#include "api/input/scan/span.h"

#include <stdint.h>

typedef enum body_format : uint8_t {
    BODY_UNKNOWN,
    BODY_JSON, /* any of its forms */
    BODY_JSON_COLUMNS,
    BODY_JSON_ROWS,
    BODY_DELIMITED,
    BODY_SAFETENSORS,
    BODY_ARROW, /* Parquet too */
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
