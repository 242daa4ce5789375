/* Cuts blocks from a slab, each after a header that holds its size. */
#include "server/resources/slab.h"

#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

static constexpr size_t ALIGNMENT = alignof(max_align_t);
static constexpr size_t LARGEST_SLAB_BLOCK = SLAB_BYTES / 4;

void slab_open(slab *self, account *owner)
{
    if (!account_charge_if_free(owner, SLAB_BYTES))
        return;
    self->start = malloc(SLAB_BYTES);
    if (self->start)
        ASAN_POISON_MEMORY_REGION(self->start, SLAB_BYTES);
    else
        account_uncharge(owner, SLAB_BYTES);
}

void slab_close(slab *self, account *owner)
{
    free(self->start);
    if (self->start)
        account_uncharge_heap(owner, SLAB_BYTES);
}

void *slab_take(slab *self, size_t size)
{
    size_t length = ALIGNMENT + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!self->start || size > LARGEST_SLAB_BLOCK || self->used + length > SLAB_BYTES)
        return nullptr;
    size_t offset = atomic_fetch_add(&self->used, length);
    if (offset + length > SLAB_BYTES) /* another thread came between */
        return nullptr;
    size_t *block = (size_t *)(self->start + offset + ALIGNMENT);
    ASAN_UNPOISON_MEMORY_REGION(block - 1, sizeof *block + size);
    block[-1] = size;
    return block;
}

size_t slab_size_of(const slab *self, const void *block)
{
    bool inside = self->start && (uintptr_t)block - (uintptr_t)self->start < SLAB_BYTES;
    return inside ? ((const size_t *)block)[-1] : 0;
}

void slab_poison(const slab *self, void *block)
{
    ASAN_POISON_MEMORY_REGION((size_t *)block - 1, sizeof(size_t) + slab_size_of(self, block));
}
