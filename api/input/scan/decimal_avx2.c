/* Converts four numbers at a time, exactly. The digits and the power of ten are each held as the
 * sum of two doubles, so their product is right to about 100 bits. That settles the nearest double
 * unless the product is all but half-way between two, and then number_parse decides. */
#include "api/input/scan/decimal_avx2.h"

#ifdef BYTES_SSE2
#include <immintrin.h>
#include <stdlib.h>

/* The nearest double to each power of ten, and what that leaves of its 113 bits as a __float128. */
// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): a pasted token can have none
#define POWER(literal) {literal, (double)(literal##Q - (literal))},
#define TEN(start)                                                                              \
    POWER(start##0) POWER(start##1) POWER(start##2) POWER(start##3) POWER(start##4)                \
    POWER(start##5) POWER(start##6) POWER(start##7) POWER(start##8) POWER(start##9)
#define HUNDRED(start)                                                                          \
    TEN(start##0) TEN(start##1) TEN(start##2) TEN(start##3) TEN(start##4)           \
    TEN(start##5) TEN(start##6) TEN(start##7) TEN(start##8) TEN(start##9)
static const double powers[][DECIMAL_MAX_EXPONENT + 1][2] = {
    {HUNDRED(1e+0) HUNDRED(1e+1)}, {HUNDRED(1e-0) HUNDRED(1e-1)}};
// clang-format on

/* Numbers on their way. Each step is a short loop over all of them, so that their work overlaps. */
typedef struct staging {
    __m256i groups[DECIMAL_QUEUE]; /* 32 digits as eight numbers below 10^4 */
    double power[DECIMAL_QUEUE], power_low[DECIMAL_QUEUE];
    uint64_t signs[DECIMAL_QUEUE]; /* in their place in a double */
} staging;

AVX2 ALWAYS_INLINE __m256i load(const void *at)
{
    return _mm256_loadu_si256(at);
}

/* A mask for the first `count` bytes. Its low bits keep a digit's value, and its top bit selects in
 * a blend. */
AVX2 ALWAYS_INLINE __m256i first_bytes(size_t count)
{
    alignas(64) static const unsigned char edge[64] = {[0 ... 31] = 0x8F};
    return load(edge + 32 - count);
}

/* Of the first two bytes, only the one at `leading` is a digit. */
AVX2 ALWAYS_INLINE __m256i groups_of(__m256i text, size_t length, int leading)
{
    constexpr short PAIR = 1 << 8 | 10;
    const __m256i weights = _mm256_insert_epi16(_mm256_set1_epi16(PAIR), 1 << 8 * leading, 0);
    __m256i digits = text & first_bytes(length);
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, weights),
                             _mm256_set1_epi32(1 << 16 | 100));
}

AVX2 ALWAYS_INLINE void stage_power(staging *batch, size_t i, ptrdiff_t exponent)
{
    const double *power = powers[exponent < 0][labs(exponent)];
    batch->power[i] = power[0];
    batch->power_low[i] = power[1];
}

/* For two numbers a and b, their groups of eight digits as a0 a1 b0 b1 a2 a3 b2 b3. */
AVX2 ALWAYS_INLINE __m256 groups_of_eight(const __m256i *pair)
{
    return (__m256)_mm256_madd_epi16(_mm256_packus_epi32(pair[0], pair[1]),
                                     _mm256_set1_epi32(1 << 16 | 10000));
}

/* The digits of four numbers as high + low, exactly. */
AVX2 ALWAYS_INLINE void join_groups(const __m256i *four, __m256d *high, __m256d *low)
{
    __m256 ab = groups_of_eight(four), cd = groups_of_eight(four + 2);
    __m256i even = (__m256i)_mm256_shuffle_ps(ab, cd, _MM_SHUFFLE(2, 0, 2, 0));
    __m256i odd = (__m256i)_mm256_shuffle_ps(ab, cd, _MM_SHUFFLE(3, 1, 3, 1));
    __m256d shift = _mm256_set1_pd(1e8);
    /* The first group has 7 digits, so this fits 53 bits. The last group is empty. */
    __m256d leading = _mm256_fmadd_pd(_mm256_cvtepi32_pd(_mm256_castsi256_si128(even)), shift,
                                      _mm256_cvtepi32_pd(_mm256_castsi256_si128(odd)));
    __m256d trailing = _mm256_cvtepi32_pd(_mm256_extracti128_si256(even, 1));
    *high = _mm256_fmadd_pd(leading, shift, trailing);
    *low = _mm256_fmsub_pd(leading, shift, *high) + trailing;
}

/* Writes the values of `count` staged numbers, and zeros up to a multiple of 4. Bit i is set if
 * number i is in doubt. */
AVX2 ALWAYS_INLINE uint64_t convert(staging *batch, size_t count, double *values)
{
    for (; count % 4; count++) {
        batch->groups[count] = _mm256_setzero_si256();
        batch->signs[count] = 0;
        stage_power(batch, count, 0);
    }
    __m256d high[DECIMAL_QUEUE / 4], low[DECIMAL_QUEUE / 4];
    for (size_t i = 0; i < count / 4; i++)
        join_groups(batch->groups + 4 * i, &high[i], &low[i]);

    uint64_t doubtful = 0;
    for (size_t i = 0; i < count / 4; i++) {
        __m256d power = (__m256d)load(batch->power + 4 * i),
                power_low = (__m256d)load(batch->power_low + 4 * i);
        __m256d product = high[i] * power;
        __m256d rest = _mm256_fmsub_pd(high[i], power, product) +
                       _mm256_fmadd_pd(high[i], power_low, low[i] * power);
        __m256d doubt = product * 0x1p-90;
        __m256d one = product + (rest - doubt), other = product + (rest + doubt);
        _mm256_storeu_pd(values + 4 * i, _mm256_or_pd(one, (__m256d)load(batch->signs + 4 * i)));
        doubtful |= (uint64_t)_mm256_movemask_pd((__m256d)(one != other)) << 4 * i;
    }
    return doubtful;
}

AVX2 void decimal_convert_avx2(const numeral *scanned, size_t count)
{
    staging batch;
    double values[DECIMAL_QUEUE];
    for (size_t i = 0; i < count; i++) {
        const numeral *item = &scanned[i];
        bool negative = *item->start == '-';
        const char *first = item->start + negative;
        /* The digits before the mark move up by one, over it. */
        __m256i text =
            _mm256_blendv_epi8(load(first), load(first - 1), first_bytes(item->whole + 1U));
        batch.groups[i] = groups_of(text, item->digits + 1U, 1);
        batch.signs[i] = (uint64_t)negative << 63;
        stage_power(&batch, i, item->exponent);
    }
    uint64_t doubtful = convert(&batch, count, values);
    for (size_t i = 0; i < count; i++)
        *scanned[i].value = values[i];
    for (; doubtful; doubtful &= doubtful - 1)
        decimal_convert_portable(scanned + __builtin_ctzll(doubtful), 1);
}

/* ---- Numbers that need no scan --------------------------------------------------------------- */

static constexpr int PLAIN_EXPONENT = 1 - DECIMAL_MAX_DIGITS;

typedef struct queue_bytes {
    char of[DECIMAL_QUEUE];
} queue_bytes;

/* Bit i is set if byte i lies between `least` and `most`. */
AVX2 ALWAYS_INLINE uint64_t where_between(const queue_bytes *bytes, char least, char most)
{
    uint64_t found = 0;
    for (size_t i = 0; i < DECIMAL_QUEUE; i += 32) {
        __m256i above = _mm256_sub_epi8(load(bytes->of + i), _mm256_set1_epi8(least));
        __m256i capped = _mm256_min_epu8(above, _mm256_set1_epi8((char)(most - least)));
        found |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(above, capped)) << i;
    }
    return found;
}

/* How far the text is one digit, the mark and more digits. It compares as bytes_digits does. */
AVX2 ALWAYS_INLINE char plain_length(const char *at, short mark)
{
    const __m256i shift = _mm256_insert_epi8(_mm256_set1_epi8(128 - '0'), (char)(128 - mark), 1);
    const __m256i highest = _mm256_insert_epi8(_mm256_set1_epi8(INT8_MIN + 9), INT8_MIN, 1);
    __m256i others = _mm256_cmpgt_epi8(_mm256_add_epi8(load(at), shift), highest);
    return (char)_tzcnt_u32((uint32_t)_mm256_movemask_epi8(others));
}

/* Signs are looked for only if the first few numbers show one, as probabilities never do. */
AVX2 ALWAYS_INLINE void stage_signs(staging *batch, const char *const *starts, size_t count,
                                    const char **restrict digits)
{
    constexpr size_t FEW = 8;
    bool any = false;
    for (size_t i = 0; i < FEW && i < count; i++)
        any |= *starts[i] == '-';
    for (size_t i = 0; i < count; i++) {
        bool negative = any && *starts[i] == '-';
        digits[i] = starts[i] + negative;
        batch->signs[i] = (uint64_t)negative << 63;
        stage_power(batch, i, PLAIN_EXPONENT);
    }
}

/* Stages each number as far as it is plain. Bit i is set if that much of it is a number. */
AVX2 ALWAYS_INLINE uint64_t stage_plain(staging *batch, const decimal_batch numbers,
                                        queue_bytes *followers)
{
    const char **restrict at = numbers.ends;
    queue_bytes lengths;
    memset(&lengths, -1, sizeof lengths);
    stage_signs(batch, numbers.starts, numbers.count, at);
#pragma GCC unroll 4
    for (size_t i = 0; i < numbers.count; i++)
        lengths.of[i] = plain_length(at[i], numbers.mark);
#pragma GCC unroll 4
    for (size_t i = 0; i < numbers.count; i++) {
        const char *first = at[i];
        size_t length = (unsigned char)lengths.of[i];
        batch->groups[i] = groups_of(load(first), length, 0);
        followers->of[i] = first[length];
        at[i] = first + length;
    }
    return where_between(&lengths, 1, 1) | where_between(&lengths, 3, DECIMAL_MAX_DIGITS + 1);
}

/* Takes e-7, e+05 or e12 after number i. Such forms come mixed, so it does not branch on them. */
AVX2 ALWAYS_INLINE bool stage_exponent(staging *batch, const decimal_batch *numbers, size_t i)
{
    const char *at = numbers->ends[i] + 1;
    const size_t down = *at == '-';
    at += down | (*at == '+');
    size_t first = (unsigned char)at[0] - (size_t)'0', second = (unsigned char)at[1] - (size_t)'0';
    size_t has_second = second < 10, size = first + ((9 * first + second) & -has_second);
    if (RARELY(first > 9 || at[1 + has_second] != numbers->follower))
        return false;
    stage_power(batch, i, PLAIN_EXPONENT + (ptrdiff_t)((size ^ -down) + down));
    numbers->ends[i] = at + 1 + has_second;
    return true;
}

AVX2 uint64_t decimal_read_batch_avx2(const decimal_batch *numbers)
{
    if (numbers->mark == DECIMAL_NO_MARK)
        return UINT64_MAX;
    staging batch;
    queue_bytes followers = {};
    uint64_t plain = stage_plain(&batch, *numbers, &followers);
    uint64_t read = plain & where_between(&followers, numbers->follower, numbers->follower);
    uint64_t scaled =
        plain & (where_between(&followers, 'e', 'e') | where_between(&followers, 'E', 'E'));
    for (; scaled; scaled &= scaled - 1)
        if (stage_exponent(&batch, numbers, (size_t)__builtin_ctzll(scaled)))
            read |= scaled & -scaled;
    return ~read | convert(&batch, numbers->count, numbers->values);
}

#endif
