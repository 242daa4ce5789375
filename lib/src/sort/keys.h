/* The innermost sort: a few thousand 32-bit keys, which stay in the first-level cache. */
#pragma once

#include "base/processor.h"

constexpr size_t CL_MAX_KEYS = 4096;
constexpr size_t CL_MIN_KEY_ROOM = 128;

/* Key i holds i in its lowest `index_bits`. Both arrays are 64-byte aligned and have room for
 * cl_key_room(index_bits). Gives the one that ends up with the sorted keys. */
typedef const uint32_t *cl_key_sort(uint32_t *keys, uint32_t *spare, size_t count,
                                    unsigned index_bits);

static inline size_t cl_key_room(unsigned index_bits)
{
    size_t room = (size_t)1 << index_bits;
    return room > CL_MIN_KEY_ROOM ? room : CL_MIN_KEY_ROOM;
}

cl_key_sort cl_sort_keys;
#ifdef CL_HAS_CLONES
cl_key_sort cl_sort_keys_avx2, cl_sort_keys_avx512;
#endif
