/* Converts four numbers at a time, exactly. The digits and the power of ten are each held as the
 * sum of two doubles, so their product is right to about 100 bits. That settles the nearest double
 * unless the product is all but half-way between two, and then number_parse decides. */
#include "api/input/scan/decimal_avx2.h"

#ifdef BYTES_SSE2
#include <immintrin.h>

/* The nearest double to each power of ten, and the nearest to what that leaves. */
static const double powers[DECIMAL_MAX_EXPONENT - DECIMAL_MIN_EXPONENT + 1][2] = {
    {1e-70, 0x1.b96c1ad4ef863p-291},
    {1e-69, 0x1.227c7218a2b68p-284},
    {1e-68, -0x1.4a7238b09a4dfp-280},
    {1e-67, 0x1.62f139233f1e9p-277},
    {1e-66, 0x1.775b0ed81dcc7p-275},
    {1e-65, 0x1.754c74a3894fep-270},
    {1e-64, 0x1.a53f2398d747bp-268},
    {1e-63, -0x1.f8b889c079733p-264},
    {1e-62, -0x1.76e6ac3097d00p-261},
    {1e-61, -0x1.d4a0573cbdc40p-258},
    {1e-60, 0x1.b63792f412cb0p-255},
    {1e-59, -0x1.dc3a884ee8823p-252},
    {1e-58, -0x1.29a4953151516p-248},
    {1e-57, 0x1.45f922c12d2d2p-244},
    {1e-56, -0x1.6888948e87879p-241},
    {1e-55, 0x1.eaaa326eb4b43p-241},
    {1e-54, -0x1.b355681eb3c3ep-235},
    {1e-53, -0x1.10156113305a6p-231},
    {1e-52, -0x1.506ae55ff1c40p-230},
    {1e-51, -0x1.a4859eb7ee351p-227},
    {1e-50, -0x1.06d38332f4e12p-223},
    {1e-49, 0x1.56eef38009bcdp-217},
    {1e-48, 0x1.595560c018581p-215},
    {1e-47, 0x1.afaab8f01e6e1p-212},
    {1e-46, -0x1.e46a98d3d9f67p-209},
    {1e-45, 0x1.a27ac0f72f8c0p-206},
    {1e-44, 0x1.82c65c4d3edbcp-201},
    {1e-43, -0x1.8e44064fb8b6bp-197},
    {1e-42, -0x1.e3aa0fc74dc8ap-195},
    {1e-41, -0x1.72524ee484eb4p-194},
    {1e-40, 0x1.631191d6259dap-187},
    {1e-39, 0x1.bbd5f64baf050p-184},
    {1e-38, 0x1.2acb73de9ac65p-181},
    {1e-37, -0x1.4540d794df441p-177},
    {1e-36, 0x1.696ef285e8eafp-174},
    {1e-35, -0x1.e1aa86c4e6d2fp-174},
    {1e-34, 0x1.5a5ead789df78p-167},
    {1e-33, -0x1.4f09a7293a8aap-164},
    {1e-32, -0x1.a2cc10f3892d4p-161},
    {1e-31, -0x1.85bf8a9835bc4p-157},
    {1e-30, -0x1.e72f6d3e432b6p-154},
    {1e-29, 0x1.9f04b7722c09dp-151},
    {1e-28, 0x1.06c5e54eb70c4p-148},
    {1e-27, -0x1.b788a15d9b30bp-145},
    {1e-26, -0x1.12b564da80fe7p-141},
    {1e-25, -0x1.5762be11213e0p-138},
    {1e-24, 0x1.a96249354b394p-134},
    {1e-23, 0x1.13badb829e079p-131},
    {1e-22, -0x1.a7566d9cba769p-128},
    {1e-21, 0x1.f769fb7e0b75ep-124},
    {1e-20, 0x1.75447a5d8e536p-121},
    {1e-19, 0x1.a52b31e9e3d07p-119},
    {1e-18, -0x1.7c628066e8ceep-114},
    {1e-17, -0x1.db7b2080a3029p-111},
    {1e-16, 0x1.5b4c2ebe68799p-109},
    {1e-15, -0x1.937831647f5a0p-104},
    {1e-14, 0x1.ea70909833de7p-107},
    {1e-13, -0x1.ecd79a5a0df95p-99},
    {1e-12, 0x1.97f27f0f6e886p-96},
    {1e-11, 0x1.7f7bc7b4d28aap-91},
    {1e-10, -0x1.20a5465df8d2cp-88},
    {1e-9, -0x1.34674bfabb83bp-84},
    {1e-8, -0x1.03023df2d4c94p-82},
    {1e-7, 0x1.5e1e99483b023p-78},
    {1e-6, 0x1.b5a63f9a49c2cp-75},
    {1e-5, -0x1.ee78183f91e64p-71},
    {1e-4, -0x1.6a161e4f765fep-68},
    {1e-3, -0x1.89374bc6a7efap-66},
    {1e-2, -0x1.eb851eb851eb8p-63},
    {1e-1, -0x1.999999999999ap-58},
    {1e0, 0},
};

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
    batch->power[i] = powers[exponent - DECIMAL_MIN_EXPONENT][0];
    batch->power_low[i] = powers[exponent - DECIMAL_MIN_EXPONENT][1];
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

/* Takes e-7 or e-05 after number i. Such forms come mixed, so it does not branch on them. */
AVX2 ALWAYS_INLINE bool stage_exponent(staging *batch, const decimal_batch *numbers, size_t i)
{
    const char *at = numbers->ends[i];
    size_t first = (unsigned char)at[2] - (size_t)'0', second = (unsigned char)at[3] - (size_t)'0';
    size_t has_second = second < 10, down = first + ((9 * first + second) & -has_second);
    if (RARELY(at[1] != '-' || first > 9 || at[3 + has_second] != numbers->follower ||
               down > PLAIN_EXPONENT - DECIMAL_MIN_EXPONENT))
        return false;
    stage_power(batch, i, PLAIN_EXPONENT - (ptrdiff_t)down);
    numbers->ends[i] = at + 3 + has_second;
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
