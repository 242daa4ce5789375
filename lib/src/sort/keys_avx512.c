/* The sorting network, on rows of sixteen keys. */
#include "sort/keys.h"

#ifdef CL_HAS_CLONES
#include <immintrin.h>

#define INLINE CL_AVX512 __attribute__((always_inline)) static inline

typedef __m512i row;

#define least _mm512_min_epu32
#define interleave_low _mm512_unpacklo_epi32
#define interleave_high _mm512_unpackhi_epi32

/* Intel's cores have one unit that compares whole rows, and two for this. */
INLINE row greatest(row a, row b)
{
    return a ^ b ^ least(a, b);
}

INLINE row order_with(row keys, row partners, __mmask16 higher_lanes)
{
    return _mm512_mask_max_epu32(least(keys, partners), higher_lanes, keys, partners);
}

INLINE row order_lanes(row keys, int distance)
{
    if (distance == 1)
        return order_with(keys, _mm512_shuffle_epi32(keys, _MM_PERM_CDAB), 0xAAAA);
    if (distance == 2)
        return order_with(keys, _mm512_shuffle_epi32(keys, _MM_PERM_BADC), 0xCCCC);
    if (distance == 4)
        return order_with(keys, _mm512_shuffle_i32x4(keys, keys, _MM_PERM_CDAB), 0xF0F0);
    return order_with(keys, _mm512_shuffle_i32x4(keys, keys, _MM_PERM_BADC), 0xFF00);
}

#include "sort/network.h"

CL_AVX512 const uint32_t *cl_sort_keys_avx512(uint32_t *keys, uint32_t *spare, size_t count,
                                              [[maybe_unused]] unsigned settled_bits)
{
    return sort_by_network(keys, spare, count);
}

#endif
