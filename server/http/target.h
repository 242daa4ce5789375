/* The parts of a request's target, by RFC 9112 section 3.2. */
#pragma once

#include <stddef.h>

/* The parts are still percent-encoded, and not terminated. */
typedef struct target_parts {
    const char *host; /* with any port; NULL unless the target is a whole URL */
    size_t host_length;
    const char *path;
    size_t path_length;
} target_parts;

target_parts split_target(const char *target);
