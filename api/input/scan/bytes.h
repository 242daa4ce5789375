/* Searches through text, 16 bytes at a step, which may read BYTES_MARGIN past its end. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* -DCUTLINE_PORTABLE builds the code that other processors get. */
#if defined(__SSE2__) && !defined(CUTLINE_PORTABLE)
#define BYTES_SSE2
#include <emmintrin.h>
#define AVX2 [[gnu::target("avx2,fma,bmi,bmi2")]]
#define BYTES_FASTEST(avx2, portable)                                                              \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&                            \
             __builtin_cpu_supports("bmi2")                                                        \
         ? (avx2)                                                                                  \
         : (portable))
#else
#define BYTES_FASTEST(avx2, portable) (portable)
#endif

/* For the few functions that run once per value. */
#define ALWAYS_INLINE [[gnu::always_inline]] static inline
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)

constexpr size_t BYTES_MARGIN = 64;

typedef unsigned char byte_vector __attribute__((vector_size(16)));

ALWAYS_INLINE byte_vector bytes_load(const void *at)
{
    byte_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

ALWAYS_INLINE uint64_t bytes_word(const void *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Keeps the first `count` bytes of 16. */
ALWAYS_INLINE byte_vector bytes_prefix_mask(size_t count)
{
    static const int64_t edge[4] = {-1, -1, 0, 0};
    return bytes_load((const char *)edge + 16 - (count < 16 ? count : 16));
}

/* Bit i is set where a comparison holds for byte i. */
ALWAYS_INLINE uint32_t bytes_where(byte_vector comparison)
{
#ifdef BYTES_SSE2
    return (uint32_t)_mm_movemask_epi8((__m128i)comparison);
#else
    byte_vector bits =
        comparison & (byte_vector){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint64_t sum_bytes = 0x0101010101010101;
    return (uint32_t)(bytes_word(&bits) * sum_bytes >> 56 |
                      bytes_word((char *)&bits + 8) * sum_bytes >> 56 << 8);
#endif
}

#ifdef BYTES_SSE2
/* Bit i is set if byte i of 64 is the wanted one. The builtin spares every reader <immintrin.h>. */
AVX2 ALWAYS_INLINE uint64_t bytes_where_in_64(const char *at, unsigned char wanted)
{
    typedef char half __attribute__((vector_size(32)));
    uint64_t marks = 0;
    for (int i = 0; i < 64; i += 32) {
        half bytes;
        memcpy(&bytes, at + i, sizeof bytes);
        marks |= (uint64_t)(uint32_t)__builtin_ia32_pmovmskb256((half)(bytes == (char)wanted)) << i;
    }
    return marks;
}
#endif

/* The first of three bytes at or after `at`; `end` if there is none before it. */
ALWAYS_INLINE const char *bytes_find(const char *at, const char *end, unsigned char a,
                                     unsigned char b, unsigned char c)
{
    for (; at < end; at += 16) {
        byte_vector bytes = bytes_load(at);
        uint32_t found = bytes_where((byte_vector)((bytes == a) | (bytes == b) | (bytes == c)));
        if (found)
            return at + __builtin_ctz(found);
    }
    return end;
}

ALWAYS_INLINE bool bytes_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Shifted so that the digits are the lowest signed bytes, which one comparison tells apart. */
ALWAYS_INLINE uint32_t bytes_digits(const char *at)
{
    typedef signed char signed_vector __attribute__((vector_size(16)));
    return bytes_where(
        (byte_vector)((signed_vector)(bytes_load(at) + (128 - '0')) < INT8_MIN + 10));
}

/* How many digits start at `at`, up to 32. */
ALWAYS_INLINE unsigned bytes_leading_digits(const char *at)
{
    return (unsigned)__builtin_ctzll(~(uint64_t)(bytes_digits(at) | bytes_digits(at + 16) << 16));
}

/* Lists the places just after the first `most` of the `wanted` bytes between `at` and `end`, and
 * gives their number. `found` has room for BYTES_MARGIN more. */
size_t bytes_list(const char *at, const char *end, unsigned char wanted, const char **found,
                  size_t most);

size_t bytes_count(const char *at, const char *end, unsigned char wanted);
