/* Runs of huge pages, and their cache. */
#include "server/resources/pages.h"

#include "server/resources/clock.h"

#include <string.h>
#include <sys/mman.h>

static void pages_unmap(pages run)
{
    if (run.length > 0)
        munmap(run.start, run.length);
}

pages pages_map(size_t length)
{
    /* mmap aligns only to small pages, so ask for more and cut off both ends. */
    char *loose = mmap(nullptr, length + HUGE_PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (loose == MAP_FAILED)
        return (pages){};
    size_t before = -(uintptr_t)loose % HUGE_PAGE;
    pages run = {loose + before, length};
    pages_unmap((pages){loose, before});
    pages_unmap((pages){run.start + length, HUGE_PAGE - before});
    madvise(run.start, length, MADV_HUGEPAGE);
    return run;
}

pages pages_resize(pages run, size_t length)
{
    if (length <= run.length) {
        pages_unmap((pages){run.start + length, run.length - length});
        return (pages){run.start, length};
    }
    /* Left to choose, mremap may pick an unaligned address, which splits every huge page. */
    pages target = pages_map(length);
    if (target.start && mremap(run.start, run.length, length, MREMAP_MAYMOVE | MREMAP_FIXED,
                               target.start) != MAP_FAILED)
        return target;
    /* A failed mremap may have unmapped its target, and the range may be another thread's by now.
     * It was never touched, so leaving it costs only addresses. */
    return (pages){};
}

void page_cache_init(page_cache *cache, size_t capacity)
{
    *cache = (page_cache){.capacity = capacity};
    pthread_mutex_init(&cache->lock, nullptr);
}

void page_cache_destroy(page_cache *cache)
{
    page_cache_expire(cache, INT64_MAX);
    pthread_mutex_destroy(&cache->lock);
}

static pages remove_slot(page_cache *cache, size_t slot)
{
    pages run = cache->slots[slot].run;
    cache->bytes -= run.length;
    cache->count--;
    memmove(&cache->slots[slot], &cache->slots[slot + 1],
            (cache->count - slot) * sizeof *cache->slots);
    return run;
}

pages page_cache_take(page_cache *cache, size_t length)
{
    pthread_mutex_lock(&cache->lock);
    size_t best = cache->count;
    size_t longest = 2 * length;
    for (size_t slot = 0; slot < cache->count; slot++) {
        size_t cached = cache->slots[slot].run.length;
        if (cached >= length && cached <= longest) {
            best = slot;
            longest = cached;
        }
    }
    pages run = best < cache->count ? remove_slot(cache, best) : (pages){};
    pthread_mutex_unlock(&cache->lock);
    return run;
}

void page_cache_put(page_cache *cache, pages run)
{
    if (run.length > cache->capacity) {
        pages_unmap(run);
        return;
    }
    pthread_mutex_lock(&cache->lock);
    while (cache->count == PAGE_CACHE_SLOTS || cache->bytes + run.length > cache->capacity)
        pages_unmap(remove_slot(cache, 0));
    cache->slots[cache->count++] = (struct cached_pages){run, clock_now()};
    cache->bytes += run.length;
    pthread_mutex_unlock(&cache->lock);
}

void page_cache_expire(page_cache *cache, int64_t time)
{
    pthread_mutex_lock(&cache->lock);
    while (cache->count > 0 && cache->slots[0].freed_at < time)
        pages_unmap(remove_slot(cache, 0));
    pthread_mutex_unlock(&cache->lock);
}
