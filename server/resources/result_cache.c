/* A search tree by key, and a queue from the least recently used entry to the most. */
#include "server/resources/result_cache.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* The tree's node, and malloc's own bytes for that and for the entry. */
static constexpr size_t HIDDEN_BYTES = 64;

/* So that one result cannot push out all others. */
static constexpr size_t FEWEST_ENTRIES = 4;

typedef struct cached {
    digest key; /* first, so that a key can stand for its entry */
    TAILQ_ENTRY(cached) by_use;
    size_t length;
    char bytes[];
} cached;

struct result_cache {
    size_t capacity;
    pthread_mutex_t lock; /* guards all below */
    void *tree;
    TAILQ_HEAD(, cached) queue;
    cache_usage usage;
};

static int by_key(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(digest));
}

static size_t footprint(size_t length)
{
    return sizeof(cached) + length + HIDDEN_BYTES;
}

result_cache *result_cache_create(size_t capacity)
{
    result_cache *cache = malloc(sizeof *cache);
    if (cache) {
        *cache = (result_cache){.capacity = capacity, .lock = PTHREAD_MUTEX_INITIALIZER};
        TAILQ_INIT(&cache->queue);
    }
    return cache;
}

void result_cache_destroy(result_cache *cache)
{
    if (!cache)
        return;
    tdestroy(cache->tree, free);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static cached *use_entry(result_cache *cache, const digest *key)
{
    cached *const *node = tfind(key, &cache->tree, by_key);
    if (!node)
        return nullptr;
    TAILQ_REMOVE(&cache->queue, *node, by_use);
    TAILQ_INSERT_TAIL(&cache->queue, *node, by_use);
    return *node;
}

/* Allocating may wait for the budget, so it comes between two looks, and not under the lock. */
bool result_cache_find(context *ctx, result_cache *cache, digest key, char **bytes, size_t *length)
{
    pthread_mutex_lock(&cache->lock);
    const cached *found = use_entry(cache, &key);
    *length = found ? found->length : 0;
    ++*(found ? &cache->usage.hits : &cache->usage.misses);
    pthread_mutex_unlock(&cache->lock);
    if (!(*bytes = found ? context_allocate(ctx, *length + 1, 1) : nullptr))
        return !found;

    pthread_mutex_lock(&cache->lock);
    found = use_entry(cache, &key);
    const bool still_there = found && found->length == *length;
    if (still_there)
        memcpy(*bytes, found->bytes, *length);
    pthread_mutex_unlock(&cache->lock);
    if (!still_there) {
        context_free(ctx, *bytes);
        *bytes = nullptr;
    }
    return true;
}

static void drop_oldest(result_cache *cache)
{
    cached *oldest = TAILQ_FIRST(&cache->queue);
    TAILQ_REMOVE(&cache->queue, oldest, by_use);
    tdelete(oldest, &cache->tree, by_key);
    cache->usage.bytes -= footprint(oldest->length);
    free(oldest);
}

static void insert(result_cache *cache, digest key, const char *bytes, size_t length)
{
    while (cache->usage.bytes + footprint(length) > cache->capacity)
        drop_oldest(cache);
    cached *added = malloc(sizeof *added + length);
    if (!added)
        return;
    added->key = key;
    added->length = length;
    memcpy(added->bytes, bytes, length);
    if (!tsearch(added, &cache->tree, by_key)) {
        free(added);
        return;
    }
    TAILQ_INSERT_TAIL(&cache->queue, added, by_use);
    cache->usage.bytes += footprint(length);
}

void result_cache_add(result_cache *cache, digest key, const char *bytes, size_t length)
{
    pthread_mutex_lock(&cache->lock);
    if (footprint(length) <= cache->capacity / FEWEST_ENTRIES && !use_entry(cache, &key))
        insert(cache, key, bytes, length);
    pthread_mutex_unlock(&cache->lock);
}

cache_usage result_cache_usage(result_cache *cache)
{
    if (!cache)
        return (cache_usage){};
    pthread_mutex_lock(&cache->lock);
    const cache_usage usage = cache->usage;
    pthread_mutex_unlock(&cache->lock);
    return usage;
}
