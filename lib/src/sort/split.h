/* One step of quicksort, on items of 4 or 8 bytes. */
#pragma once

#include "base/processor.h"
#include "sort/entry.h"

typedef struct cl_splitting {
    void *to;
    const void *from;
    const void *by; /* an unsigned number for each item, and of its size; often the item itself */
    uint64_t pivot;
} cl_splitting;

/* Copies the items whose numbers are at most the pivot to the front of `to`, and the others behind
 * them, in any order. Returns how many are in front. */
size_t cl_split(cl_splitting work, size_t count, size_t size);

/* The same for some items, into the gap between `front` and `back`, which is just their size. Each
 * goes to both ends, so that nothing branches. */
static inline size_t cl_split_one_by_one(cl_splitting work, cl_range items, size_t front,
                                         size_t size)
{
    size_t back = front + (items.to - items.from);
    for (size_t i = items.from; i < items.to; i++) {
        const uint64_t item = cl_item_at(work.from, i, size);
        const size_t beyond = cl_item_at(work.by, i, size) > work.pivot;
        cl_set_item(work.to, front, size, item);
        cl_set_item(work.to, back - 1, size, item);
        front += 1 - beyond;
        back -= beyond;
    }
    return front;
}

#ifdef CL_HAS_CLONES
size_t cl_split_avx2(cl_splitting work, size_t count, size_t size);
#define cl_split_avx512 cl_split_avx2
#endif
