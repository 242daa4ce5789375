/* A vector of items is shuffled so that those beyond the pivot come last, and is then written to
 * both ends of the gap. An item of 8 bytes is two lanes that go the same way. */
#include "sort/split.h"

#ifdef CL_HAS_CLONES
#include <immintrin.h>

#define INLINE CL_AVX2 __attribute__((always_inline)) static inline

/* For each set of lanes that are beyond: the lane that goes to each place, in four bits. */
#define BEFORE(set, lane) __builtin_popcount((set) & ((1U << (lane)) - 1))
#define PLACE(set, lane)                                                                           \
    ((set) >> (lane) & 1 ? 8 - BEFORE(set, 8) + BEFORE(set, lane) : (lane) - BEFORE(set, lane))
#define PUT(set, lane) ((uint32_t)(lane) << 4 * PLACE(set, lane))
#define ONE(s) PUT(s, 1) | PUT(s, 2) | PUT(s, 3) | PUT(s, 4) | PUT(s, 5) | PUT(s, 6) | PUT(s, 7)
#define FOUR(set) ONE(set), ONE((set) + 1), ONE((set) + 2), ONE((set) + 3)
#define SIXTEEN(set) FOUR(set), FOUR((set) + 4), FOUR((set) + 8), FOUR((set) + 12)
#define QUARTER(set) SIXTEEN(set), SIXTEEN((set) + 16), SIXTEEN((set) + 32), SIXTEEN((set) + 48)
static const uint32_t shuffles[256] = {QUARTER(0), QUARTER(64), QUARTER(128), QUARTER(192)};

INLINE __m256i vector_at(const void *items, size_t byte)
{
    return _mm256_loadu_si256((const void *)((const char *)items + byte));
}

/* Vectors compare only with a sign. */
INLINE unsigned lanes_beyond(__m256i numbers, uint64_t pivot, size_t size)
{
    const __m256i beyond = size == sizeof(uint64_t)
                               ? _mm256_cmpgt_epi64(numbers ^ _mm256_set1_epi64x(INT64_MIN),
                                                    _mm256_set1_epi64x((int64_t)pivot ^ INT64_MIN))
                               : _mm256_cmpgt_epi32(numbers ^ _mm256_set1_epi32(INT32_MIN),
                                                    _mm256_set1_epi32((int32_t)pivot ^ INT32_MIN));
    return (unsigned)_mm256_movemask_ps((__m256)beyond);
}

INLINE size_t split(cl_splitting work, size_t count, size_t size)
{
    constexpr size_t STEP = sizeof(__m256i);
    const __m256i nibbles = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    char *const to = work.to;
    size_t done = 0, front = 0; /* in bytes */
    /* The two copies of a vector must not overlap. */
#pragma GCC unroll 4
    for (const size_t bytes = count * size; done + 2 * STEP <= bytes; done += STEP) {
        const unsigned beyond = lanes_beyond(vector_at(work.by, done), work.pivot, size);
        const __m256i items = _mm256_permutevar8x32_epi32(
            vector_at(work.from, done),
            _mm256_srlv_epi32(_mm256_set1_epi32((int)shuffles[beyond]), nibbles));
        _mm256_storeu_si256((void *)(to + front), items);
        _mm256_storeu_si256((void *)(to + front + (bytes - done - STEP)), items);
        front += STEP - sizeof(uint32_t) * (size_t)__builtin_popcount(beyond);
    }
    return cl_split_one_by_one(work, (cl_range){done / size, count}, front / size, size);
}

CL_AVX2 size_t cl_split_avx2(cl_splitting work, size_t count, size_t size)
{
    return size == sizeof(cl_entry) ? split(work, count, sizeof(cl_entry))
                                    : split(work, count, sizeof(cl_narrow_entry));
}

#endif
