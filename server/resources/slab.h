/* One block from which a request's first small allocations are cut, and which is freed whole. A
 * small request so calls malloc once, not dozens of times. Any of its threads may use it. */
#pragma once

#include "server/resources/budget.h"

#include <stddef.h>

constexpr size_t SLAB_BYTES = 64 << 10;

/* All zero has no room. */
typedef struct slab {
    char *start;
    atomic_size_t used;
} slab;

/* Leaves it with no room if memory is short. */
void slab_open(slab *self, account *owner);
void slab_close(slab *self, account *owner);

/* `size` is not 0. NULL if it does not fit. */
[[nodiscard]] void *slab_take(slab *self, size_t size);

/* The size that the block was taken with; 0 if it is from elsewhere. */
size_t slab_size_of(const slab *self, const void *block);

/* The space is not used again, but AddressSanitizer then reports any use of it. */
void slab_poison(const slab *self, void *block);
