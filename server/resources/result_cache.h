/* Results that were computed before, by a digest of all that they depend on. Nothing in it goes
 * stale: what is no longer asked for is pushed out. Any thread may use it. */
#pragma once

#include "api/base/context.h"
#include "server/resources/digest.h"

typedef struct result_cache result_cache;

/* It never holds more than `capacity` bytes. NULL if memory is short. */
[[nodiscard]] result_cache *result_cache_create(size_t capacity);

/* NULL is allowed. */
void result_cache_destroy(result_cache *cache);

/* Sets `bytes` to a copy in the context's memory, or to NULL if there is no such result. */
[[nodiscard]] bool result_cache_find(context *ctx, result_cache *cache, digest key, char **bytes,
                                     size_t *length);

/* Keeps a copy, if it can. */
void result_cache_add(result_cache *cache, digest key, const char *bytes, size_t length);

typedef struct cache_usage {
    uint64_t bytes, hits, misses;
} cache_usage;

/* NULL has none. */
cache_usage result_cache_usage(result_cache *cache);
