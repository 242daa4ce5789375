/* Batcher's bitonic network, which has no branch to mispredict and no slow input. The keys are a
 * table of eight columns, in order down each column and then across. So nearly every step compares
 * two whole rows, and only six move keys between lanes. */
#include "keys.h"

#ifdef CL_HAS_AVX2
#include <immintrin.h>
#include <stdbool.h>

#define INLINE CL_AVX2 __attribute__((always_inline)) static inline

typedef __m256i row;

/* A pass over the table holds this many rows in registers, and so takes three steps at once. */
enum { COLUMNS = 8, HELD = 8 };

_Static_assert(CL_MIN_KEY_ROOM == COLUMNS * HELD && CL_MAX_KEYS == COLUMNS * HELD * HELD * HELD,
               "a merge takes one to three passes");

INLINE void order(row *low, row *high)
{
    row least = _mm256_min_epu32(*low, *high);
    *high = _mm256_max_epu32(*low, *high);
    *low = least;
}

/* Sorts 2, 4 or 8 rows that rise and then fall, or with `sorted_halves` that rise twice. */
INLINE void merge_held(row *held, int count, bool sorted_halves)
{
    for (int i = 0; i < count / 2; i++)
        order(&held[i], &held[sorted_halves ? count - 1 - i : count / 2 + i]);
    for (int i = 0; count == 8 && i < 4; i++)
        order(&held[i + (i & 2)], &held[i + (i & 2) + 2]);
    for (int i = 0; count > 2 && i < count; i += 2)
        order(&held[i], &held[i + 1]);
}

/* In each run of count * stride rows, takes the steps of a merge that reach `stride` or further. */
INLINE void pass(row *table, row *end, int count, int stride, bool sorted_halves)
{
    for (row *run = table; run < end; run += count * stride) {
        for (int first = 0; first < stride; first++) {
            row *low = run + first, *high = run + (sorted_halves ? stride - 1 - first : first);
            row held[HELD];
            for (int i = 0; i < count; i++)
                held[i] = (i < count / 2 ? low : high)[i * stride];
            merge_held(held, count, sorted_halves);
            for (int i = 0; i < count; i++)
                (i < count / 2 ? low : high)[i * stride] = held[i];
        }
    }
}

/* Spelled out, since the compiler must know every offset. */
INLINE void first_pass(row *table, row *end, size_t count, int stride, bool sorted_halves)
{
    if (count == 2)
        pass(table, end, 2, stride, sorted_halves);
    else if (count == 4)
        pass(table, end, 4, stride, sorted_halves);
    else
        pass(table, end, 8, stride, sorted_halves);
}

INLINE void merge_runs(row *table, row *end, size_t length, bool sorted_halves)
{
    if (length > HELD * HELD) {
        first_pass(table, end, length / (HELD * HELD), HELD * HELD, sorted_halves);
        pass(table, end, HELD, HELD, false);
    } else if (length > HELD) {
        first_pass(table, end, length / HELD, HELD, sorted_halves);
    }
    pass(table, end, HELD, 1, false);
}

/* Complemented keys sort backwards. This is all ones in the columns whose number has `bit`. */
INLINE row columns_with(int bit)
{
    return (row)(((__v8si){0, 1, 2, 3, 4, 5, 6, 7} & bit) != 0);
}

/* Every other column goes backwards, so that each pair of them rises and then falls. */
INLINE void sort_columns(row *table, row *end)
{
    for (row *run = table; run < end; run += HELD) {
        row held[HELD];
        for (int i = 0; i < HELD; i++)
            held[i] = run[i] ^ columns_with(1);
        for (int i = 0; i < HELD; i += 2)
            merge_held(held + i, 2, true);
        merge_held(held, 4, true);
        merge_held(held + 4, 4, true);
        merge_held(held, 8, true);
        for (int i = 0; i < HELD; i++)
            run[i] = held[i];
    }
    for (size_t length = 2 * HELD; table + length <= end; length *= 2)
        merge_runs(table, end, length, true);
}

#define ORDER_LANES(keys, partners, higher_lanes)                                                  \
    _mm256_blend_epi32(_mm256_min_epu32(keys, partners), _mm256_max_epu32(keys, partners),         \
                       higher_lanes)

INLINE void merge_columns(row *table, row *end, int width)
{
    for (row *at = table; at < end; at++) {
        row keys = *at ^ columns_with(width / 2) ^ columns_with(width);
        if (width > 4)
            keys = ORDER_LANES(keys, _mm256_permute2x128_si256(keys, keys, 1), 0xF0);
        if (width > 2)
            keys = ORDER_LANES(keys, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(1, 0, 3, 2)), 0xCC);
        *at = ORDER_LANES(keys, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(2, 3, 0, 1)), 0xAA);
    }
    merge_runs(table, end, (size_t)(end - table), false);
}

INLINE void list_by_column(const row *table, size_t height, uint32_t *list)
{
    for (const row *at = table; at < table + height; at += 4, list += 4) {
        row four[4] = {at[0], at[1], at[2], at[3]};
        for (int round = 0; round < 2; round++) {
            row a = four[0], b = four[1], c = four[2], d = four[3];
            four[0] = _mm256_unpacklo_epi32(a, c);
            four[1] = _mm256_unpackhi_epi32(a, c);
            four[2] = _mm256_unpacklo_epi32(b, d);
            four[3] = _mm256_unpackhi_epi32(b, d);
        }
        for (size_t column = 0; column < 4; column++)
            _mm256_storeu2_m128i((__m128i *)(list + (column + 4) * height),
                                 (__m128i *)(list + column * height), four[column]);
    }
}

CL_AVX2 const uint32_t *cl_sort_keys_avx2(uint32_t *keys, uint32_t *spare, size_t count,
                                          unsigned index_bits)
{
    const size_t room = cl_key_room(index_bits), height = room / COLUMNS;
    row *table = (row *)keys, *end = table + height;
    memset(keys + count, 0xFF, (room - count) * sizeof *keys);
    sort_columns(table, end);
    merge_columns(table, end, 2);
    merge_columns(table, end, 4);
    merge_columns(table, end, 8);
    list_by_column(table, height, spare);
    return spare;
}

#endif
