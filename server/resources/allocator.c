/* Memory that is charged to an account. */
#include "server/resources/allocator.h"

#include <stdlib.h>
#include <string.h>

/* Stands just before each block. */
typedef struct header {
    alignas(max_align_t) size_t size;
    size_t mapped; /* the length of its pages; 0 if it came from malloc */
} header;

/* A large block starts one cache line into its pages. */
static constexpr size_t PAGES_OFFSET = 64;

/* A shrinking block keeps up to this much, since the cache can use it again as it is. */
static constexpr size_t TOLERATED_SLACK = 8 * HUGE_PAGE;

/* Past any budget, and far from overflowing a sum. */
static constexpr size_t LARGEST_BLOCK = SIZE_MAX / 4;

/* glibc puts a word before each block, and rounds the two up. */
static size_t heap_cost(size_t size)
{
    constexpr size_t step = alignof(max_align_t);
    return (sizeof(size_t) + sizeof(header) + size + step - 1) / step * step;
}

static header *header_of(void *block)
{
    return (header *)block - 1;
}

static pages pages_of(void *block)
{
    return (pages){(char *)block - PAGES_OFFSET, header_of(block)->mapped};
}

static void *block_in(pages run, size_t size)
{
    void *block = run.start + PAGES_OFFSET;
    *header_of(block) = (header){size, run.length};
    return block;
}

static void release(account *owner, page_cache *cache, void *block)
{
    if (!block)
        return;
    header was = *header_of(block);
    if (was.mapped) {
        page_cache_put(cache, pages_of(block));
        account_uncharge(owner, was.mapped);
    } else {
        free(header_of(block));
        account_uncharge_heap(owner, heap_cost(was.size));
    }
}

/* Growth is charged before it happens, so that the budget is never passed. */
static bool charge_growth(account *owner, size_t before, size_t after)
{
    return after <= before || account_charge(owner, after - before);
}

static void uncharge_excess(account *owner, size_t before, size_t after, bool resized)
{
    size_t charged = after > before ? after : before;
    size_t held = resized ? after : before;
    if (charged > held)
        account_uncharge(owner, charged - held);
}

static void *resize_small(account *owner, void *block, size_t size)
{
    size_t before = block ? heap_cost(header_of(block)->size) : 0;
    size_t after = heap_cost(size);
    if (!charge_growth(owner, before, after))
        return nullptr;
    header *resized = realloc(block ? header_of(block) : nullptr, sizeof(header) + size);
    uncharge_excess(owner, before, after, resized);
    if (!resized)
        return nullptr;
    *resized = (header){.size = size};
    return resized + 1;
}

static void *resize_pages(account *owner, void *block, size_t size, size_t length)
{
    pages before = pages_of(block);
    if (!charge_growth(owner, before.length, length))
        return nullptr;
    pages after = pages_resize(before, length);
    uncharge_excess(owner, before.length, length, after.start);
    return after.start ? block_in(after, size) : nullptr;
}

static pages cached_pages(account *owner, page_cache *cache, size_t length)
{
    pages run = page_cache_take(cache, length);
    if (run.start && !account_charge_if_free(owner, run.length)) {
        page_cache_put(cache, run);
        return (pages){};
    }
    return run;
}

static pages fresh_pages(account *owner, size_t length)
{
    if (!charge_growth(owner, 0, length))
        return (pages){};
    pages run = pages_map(length);
    uncharge_excess(owner, 0, length, run.start);
    return run;
}

static void *move_to(account *owner, page_cache *cache, void *block, size_t size, pages run)
{
    void *moved = block_in(run, size);
    if (block)
        memcpy(moved, block, header_of(block)->size);
    release(owner, cache, block);
    return moved;
}

static void *resize_large(account *owner, page_cache *cache, void *block, size_t size)
{
    size_t length = (PAGES_OFFSET + size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    size_t mapped = block ? header_of(block)->mapped : 0;
    if (block && length <= mapped) {
        bool trim = size < header_of(block)->size && mapped - length > TOLERATED_SLACK;
        return resize_pages(owner, block, size, trim ? length : mapped);
    }
    /* Copying into pages that were used before is cheaper than touching new ones. */
    pages run = cached_pages(owner, cache, length);
    if (!run.start && mapped)
        return resize_pages(owner, block, size, length);
    if (!run.start)
        run = fresh_pages(owner, length);
    return run.start ? move_to(owner, cache, block, size, run) : nullptr;
}

void *reallocate_charged(account *owner, page_cache *cache, void *block, size_t size)
{
    if (size == 0) {
        release(owner, cache, block);
        return nullptr;
    }
    if (size > LARGEST_BLOCK) {
        owner->oversized = true;
        return nullptr;
    }
    bool large = size >= LARGE_BLOCK || (block && header_of(block)->mapped);
    return large ? resize_large(owner, cache, block, size) : resize_small(owner, block, size);
}
