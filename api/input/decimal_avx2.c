/* Converts four numbers at a time, exactly. The digits and the power of ten are each held as the
 * sum of two doubles, so their product is right to about 100 bits. That settles the nearest double
 * unless the product is all but half-way between two, and then number_parse decides. */
#include "api/input/decimal.h"

#ifdef BYTES_SSE2
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma,bmi,bmi2")))

/* The nearest double to each power of ten, and the nearest to what that leaves. */
static const double powers[DECIMAL_MAX_EXPONENT - DECIMAL_MIN_EXPONENT + 1][2] = {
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
    {1e1, 0},
    {1e2, 0},
    {1e3, 0},
    {1e4, 0},
    {1e5, 0},
    {1e6, 0},
    {1e7, 0}};

/* Numbers on their way. Each step is a short loop over all of them, so that their work overlaps. */
typedef struct staging {
    __m256i groups[DECIMAL_QUEUE]; /* 32 digits as eight numbers below 10^4 */
    __m128d powers[DECIMAL_QUEUE]; /* with the number's sign */
} staging;

AVX2 ALWAYS_INLINE __m256i load(const void *at)
{
    return _mm256_loadu_si256(at);
}

/* Ones in the last `count` bytes. */
AVX2 ALWAYS_INLINE __m256i last_bytes(size_t count)
{
    _Alignas(64) static const int64_t edge[8] = {0, 0, 0, 0, -1, -1, -1, -1};
    return load((const char *)edge + count);
}

AVX2 ALWAYS_INLINE void stage(staging *batch, size_t i, const char *digits_end, size_t digits,
                              size_t places, ptrdiff_t exponent, bool negative)
{
    static const __m128d signs[2] = {{0.0, 0.0}, {-0.0, -0.0}};
    /* The digits before the mark move up by one, over it. */
    __m256i text =
        _mm256_blendv_epi8(load(digits_end - 33), load(digits_end - 32), last_bytes(places));
    __m256i values = text & last_bytes(digits) & _mm256_set1_epi8(0x0F);
    __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 10));
    batch->groups[i] = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    batch->powers[i] =
        _mm_xor_pd(_mm_loadu_pd(powers[exponent - DECIMAL_MIN_EXPONENT]), signs[negative]);
}

AVX2 ALWAYS_INLINE void stage_nothing(staging *batch, size_t i)
{
    batch->groups[i] = _mm256_setzero_si256();
    batch->powers[i] = _mm_setzero_pd();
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
    /* The first group is 0 and the second has 7 digits at most, so this fits 53 bits. */
    __m256d leading = _mm256_fmadd_pd(_mm256_cvtepi32_pd(_mm256_castsi256_si128(odd)), shift,
                                      _mm256_cvtepi32_pd(_mm256_extracti128_si256(even, 1)));
    __m256d trailing = _mm256_cvtepi32_pd(_mm256_extracti128_si256(odd, 1));
    *high = _mm256_fmadd_pd(leading, shift, trailing);
    *low = _mm256_fmsub_pd(leading, shift, *high) + trailing;
}

/* Writes the values of `count` staged numbers, a multiple of 4. Bit i is set if i is in doubt. */
AVX2 ALWAYS_INLINE uint64_t convert(const staging *batch, size_t count, double *values)
{
    __m256d high[DECIMAL_QUEUE / 4], low[DECIMAL_QUEUE / 4];
    for (size_t i = 0; i < count / 4; i++)
        join_groups(batch->groups + 4 * i, &high[i], &low[i]);

    uint64_t doubtful = 0;
    for (size_t i = 0; i < count / 4; i++) {
        const __m128d *four = batch->powers + 4 * i;
        __m256d ac = _mm256_set_m128d(four[2], four[0]), bd = _mm256_set_m128d(four[3], four[1]);
        __m256d power = _mm256_unpacklo_pd(ac, bd), power_low = _mm256_unpackhi_pd(ac, bd);
        __m256d product = high[i] * power;
        __m256d rest = _mm256_fmsub_pd(high[i], power, product) +
                       _mm256_fmadd_pd(high[i], power_low, low[i] * power);
        __m256d doubt = product * 0x1p-90;
        __m256d one = product + (rest - doubt), other = product + (rest + doubt);
        __m256d sign = _mm256_and_pd(power, _mm256_set1_pd(-0.0)); /* which a zero has lost */
        _mm256_storeu_pd(values + 4 * i, _mm256_or_pd(one, sign));
        doubtful |= (uint64_t)_mm256_movemask_pd((__m256d)(one != other)) << 4 * i;
    }
    return doubtful;
}

AVX2 void decimal_convert_avx2(const numeral *scanned, size_t count)
{
    staging batch;
    double values[DECIMAL_QUEUE];
    size_t staged = 0;
    for (const numeral *item = scanned; staged < count; item++)
        stage(&batch, staged++, item->digits_end, item->digits, item->places, item->exponent,
              *item->start == '-');
    while (staged % 4)
        stage_nothing(&batch, staged++);
    uint64_t doubtful = convert(&batch, staged, values);
    for (size_t i = 0; i < count; i++)
        *scanned[i].value = values[i];
    for (; doubtful; doubtful &= doubtful - 1)
        decimal_convert_portable(scanned + __builtin_ctzll(doubtful), 1);
}

/* ---- Runs ----------------------------------------------------------------------------------- */

/* Lists where numbers would end, by the first byte of the gap. Each can then be read without
 * waiting for the one before it. `ends` has room for a queue and a block more. */
AVX2 ALWAYS_INLINE size_t list_ends(const decimal_run *run, const char **ends)
{
    __m256i mark = _mm256_set1_epi8(*run->gap.at);
    size_t count = 0;
    for (const char *at = run->at; at < run->stop && count < DECIMAL_QUEUE; at += 64) {
        uint64_t marks = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at), mark)) |
                         (uint64_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at + 32), mark))
                             << 32;
        const char **out = ends + count;
        count += (size_t)__builtin_popcountll(marks);
        do { /* four, wanted or not, since a branch on their number would be a guess */
            for (int i = 0; i < 4; i++, marks = _blsr_u64(marks)) {
                const char *end = at + _tzcnt_u64(marks);
                __asm__("" : "+r"(end)); /* packing these into a vector costs more than it saves */
                *out++ = end;
            }
        } while (marks);
    }
    while (count > 0 && ends[count - 1] >= run->stop)
        count--;
    return count;
}

/* How many of the numbers have the whole gap after them. */
AVX2 ALWAYS_INLINE size_t count_gaps(span gap, const char *const *ends, size_t count)
{
    __m128i wanted = (__m128i)bytes_load(gap.at), mask = (__m128i)bytes_prefix_mask(gap.length);
    size_t i = gap.length == 1 ? count : 0;
    while (i < count && _mm_testz_si128((__m128i)bytes_load(ends[i]) ^ wanted, mask))
        i++;
    return i;
}

/* The 5 of a number that ends in e-05; else 0. It does not branch, as such numbers come mixed. */
AVX2 ALWAYS_INLINE size_t final_exponent(const char *end)
{
    size_t tens = (unsigned char)end[-2] - (size_t)'0',
           units = (unsigned char)end[-1] - (size_t)'0';
    size_t found = (memcmp(end - 4, "e-", 2) == 0) & (tens < 10) & (units < 10);
    return (tens * 10 + units) & -found;
}

/* Stages those of the form 0.123 or -1.23, and if asked 1.23e-05, which need no scan.
 * Bit i is set if number i is of another form. */
AVX2 ALWAYS_INLINE uint64_t stage_plain(staging *batch, const char *start, size_t gap,
                                        const char *const *ends, size_t count, bool exponents)
{
    uint64_t others = 0;
    for (size_t i = 0; i < count; start = ends[i++] + gap) {
        bool negative = *start == '-';
        size_t down = exponents ? final_exponent(ends[i]) : 0;
        const char *first = start + negative, *end = ends[i] - (down ? 4 : 0);
        size_t places = (size_t)(end - first) - 2;
        /* As in bytes_digits. Shifted, the mark must be the only bit. */
        uint32_t non_digits = (uint32_t)_mm256_movemask_epi8(
            _mm256_cmpgt_epi8(_mm256_add_epi8(load(end - 32), _mm256_set1_epi8(128 - '0')),
                              _mm256_set1_epi8(INT8_MIN + 9)));
        if (USUALLY(places - 1 < DECIMAL_MAX_DIGITS - 1 && first[1] == '.' &&
                    non_digits >> (30 - places) == 2 && places + down <= -DECIMAL_MIN_EXPONENT)) {
            stage(batch, i, end, places + 1, places, -(ptrdiff_t)(places + down), negative);
        } else {
            stage_nothing(batch, i);
            others |= UINT64_C(1) << i;
        }
    }
    return others;
}

/* Reads the numbers in `left`, and gives how many of the `count` are then good. */
AVX2 static size_t read_others(const decimal_run *run, const char *const *ends, size_t count,
                               uint64_t left)
{
    numeral queue[DECIMAL_QUEUE], *next = queue;
    for (; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctzll(left);
        const char *start = i ? ends[i - 1] + run->gap.length : run->at;
        if (decimal_scan(start, (notation){'.', true}, run->values + i, &next) != ends[i]) {
            count = i;
            break;
        }
    }
    decimal_convert_avx2(queue, (size_t)(next - queue));
    return count;
}

AVX2 void decimal_read_run_avx2(decimal_run *run)
{
    staging batch;
    const char *ends[DECIMAL_QUEUE + 64];
    for (bool exponents = false;;) {
        size_t room = (size_t)(run->values_end - run->values), count = list_ends(run, ends);
        room = room < DECIMAL_QUEUE ? room : DECIMAL_QUEUE;
        count = count_gaps(run->gap, ends, count < room ? count : room) / 4 * 4;
        uint64_t left = exponents
                            ? stage_plain(&batch, run->at, run->gap.length, ends, count, true)
                            : stage_plain(&batch, run->at, run->gap.length, ends, count, false);
        exponents |= __builtin_popcountll(left) > DECIMAL_QUEUE / 16;
        left |= convert(&batch, count, run->values);
        size_t good = left ? read_others(run, ends, count, left) : count;
        if (good > 0)
            run->at = ends[good - 1] + run->gap.length;
        run->values += good;
        if (good < DECIMAL_QUEUE)
            return;
    }
}

#endif
