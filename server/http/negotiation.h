/* What a client's Accept and Accept-Encoding headers ask for. Each header may be NULL. */
#pragma once

#include <stddef.h>

/* As request_preferred_type. Parameters of the `types` are ignored. */
size_t preferred_type(const char *accept, const char *const *types, size_t count);

/* Whether to compress a body of at least `length` bytes: only if the client refuses it plain, or
 * accepts gzip and would get it sooner so. */
bool gzip_is_preferred(const char *accept_encoding, size_t length, bool over_loopback);
