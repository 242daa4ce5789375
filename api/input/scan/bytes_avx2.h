/* Searches through text, 64 bytes at a step. */
#pragma once

#include "api/input/scan/bytes.h"

#ifdef BYTES_SSE2
#include <immintrin.h>

/* Bit i is set if byte i is the wanted one. */
AVX2 ALWAYS_INLINE uint64_t where_in_64(const char *at, unsigned char wanted)
{
    uint64_t marks = 0;
    for (int i = 0; i < 64; i += 32) {
        __m256i bytes = _mm256_loadu_si256((const void *)(at + i));
        __m256i same = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8((char)wanted));
        marks |= (uint64_t)(uint32_t)_mm256_movemask_epi8(same) << i;
    }
    return marks;
}
#endif
