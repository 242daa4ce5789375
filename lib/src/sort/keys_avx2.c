/* The sorting network, on rows of eight keys. */
#include "sort/keys.h"

#ifdef CL_HAS_CLONES
#include <immintrin.h>

#define INLINE CL_AVX2 __attribute__((always_inline)) static inline

typedef __m256i row;

#define least _mm256_min_epu32
#define greatest _mm256_max_epu32
#define interleave_low _mm256_unpacklo_epi32
#define interleave_high _mm256_unpackhi_epi32

#define ORDER(keys, partners, higher_lanes)                                                        \
    _mm256_blend_epi32(least(keys, partners), greatest(keys, partners), higher_lanes)

INLINE row order_lanes(row keys, int distance)
{
    if (distance == 1)
        return ORDER(keys, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(2, 3, 0, 1)), 0xAA);
    if (distance == 2)
        return ORDER(keys, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(1, 0, 3, 2)), 0xCC);
    return ORDER(keys, _mm256_permute2x128_si256(keys, keys, 1), 0xF0);
}

#include "sort/network.h"

CL_AVX2 const uint32_t *cl_sort_keys_avx2(uint32_t *keys, uint32_t *spare, size_t count,
                                          [[maybe_unused]] unsigned settled_bits)
{
    return sort_by_network(keys, spare, count);
}

#endif
