/* Runs of huge pages from the system, and a small cache of freed ones: a page that is touched for
 * the first time costs more than most of what is then done with it. */
#pragma once

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

constexpr size_t HUGE_PAGE = 2 << 20;

/* Both are multiples of HUGE_PAGE. A NULL `start` stands for none. */
typedef struct pages {
    char *start;
    size_t length;
} pages;

[[nodiscard]] pages pages_map(size_t length);

/* Keeps the contents without copying them. On failure `run` stays valid. */
[[nodiscard]] pages pages_resize(pages run, size_t length);

constexpr size_t PAGE_CACHE_SLOTS = 32;

typedef struct page_cache {
    pthread_mutex_t lock;
    size_t capacity, bytes, count;
    struct cached_pages {
        pages run;
        int64_t freed_at;
    } slots[PAGE_CACHE_SLOTS]; /* oldest first */
} page_cache;

void page_cache_init(page_cache *cache, size_t capacity);
void page_cache_destroy(page_cache *cache);

/* The shortest cached run of `length` to twice that, or none. */
pages page_cache_take(page_cache *cache, size_t length);

/* Keeps the run in place of older ones, or unmaps it. */
void page_cache_put(page_cache *cache, pages run);

/* Unmaps what was freed before `time`. */
void page_cache_expire(page_cache *cache, int64_t time);
