/* The innermost sort: a few thousand 32-bit keys, which stay in the first-level cache. */
#pragma once

#include "base/processor.h"

constexpr size_t CL_MAX_KEYS = 4096;
constexpr size_t CL_MIN_KEY_ROOM = 128;

/* The keys come in order of their lowest `settled_bits`. Both arrays are 64-byte aligned and have
 * room for cl_key_room(count). Gives the one that ends up with the sorted keys. */
typedef const uint32_t *cl_key_sort(uint32_t *keys, uint32_t *spare, size_t count,
                                    unsigned settled_bits);

static inline unsigned cl_bit_width(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static inline size_t cl_key_room(size_t count)
{
    return cl_max((size_t)1 << cl_bit_width(count - 1), CL_MIN_KEY_ROOM);
}

cl_key_sort cl_sort_keys;
#ifdef CL_HAS_CLONES
cl_key_sort cl_sort_keys_avx2, cl_sort_keys_avx512;
#endif
