/* Batcher's bitonic network, which has no branch to mispredict and no slow input. The keys are a
 * table with a column for each lane, in order down each column and then across. So nearly every
 * step compares two whole rows, and only a few move keys between lanes.
 *
 * The file that includes this defines INLINE, `row`, and the operations on rows that are used here:
 * least, greatest, order_lanes, interleave_low and interleave_high. */
#pragma once

#include "sort/keys.h"

#include <string.h>

/* A pass over the table holds this many rows in registers, and so takes three steps at once. */
constexpr size_t HELD = 8;
constexpr size_t COLUMNS = sizeof(row) / sizeof(uint32_t);

static_assert(CL_MIN_KEY_ROOM >= COLUMNS * HELD && CL_MAX_KEYS <= COLUMNS * HELD * HELD * HELD,
              "a merge takes one to three passes");

INLINE void order(row *low, row *high)
{
    row lesser = least(*low, *high);
    *high = greatest(*low, *high);
    *low = lesser;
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
    typedef int32_t lanes __attribute__((vector_size(sizeof(row))));
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    lanes column;
    memcpy(&column, numbers, sizeof column);
    return (row)((column & bit) != 0);
}

/* Every other column goes backwards, so that each pair of them rises and then falls. */
INLINE void sort_columns(row *table, row *end)
{
    for (row *run = table; run < end; run += HELD) {
        row held[HELD];
        for (size_t i = 0; i < HELD; i++)
            held[i] = run[i] ^ columns_with(1);
        for (size_t i = 0; i < HELD; i += 2)
            merge_held(held + i, 2, true);
        merge_held(held, 4, true);
        merge_held(held + 4, 4, true);
        merge_held(held, 8, true);
        for (size_t i = 0; i < HELD; i++)
            run[i] = held[i];
    }
    for (size_t length = 2 * HELD; table + length <= end; length *= 2)
        merge_runs(table, end, length, true);
}

INLINE void merge_columns(row *table, row *end, int width)
{
    for (row *at = table; at < end; at++) {
        row keys = *at ^ columns_with(width / 2) ^ columns_with(width);
        for (int distance = width / 2; distance > 0; distance /= 2)
            keys = order_lanes(keys, distance);
        *at = keys;
    }
    merge_runs(table, end, (size_t)(end - table), false);
}

/* Interleaving works within each four columns, and turns their four rows on their side. */
INLINE void list_by_column(const row *table, size_t height, uint32_t *list)
{
    typedef uint32_t quartet __attribute__((vector_size(16)));
    for (const row *at = table; at < table + height; at += 4, list += 4) {
        union {
            row whole;
            quartet part[COLUMNS / 4];
        } four[4] = {{at[0]}, {at[1]}, {at[2]}, {at[3]}};
        for (int round = 0; round < 2; round++) {
            row a = four[0].whole, b = four[1].whole, c = four[2].whole, d = four[3].whole;
            four[0].whole = interleave_low(a, c);
            four[1].whole = interleave_high(a, c);
            four[2].whole = interleave_low(b, d);
            four[3].whole = interleave_high(b, d);
        }
        for (size_t column = 0; column < COLUMNS; column++)
            *(quartet *)(list + column * height) = four[column % 4].part[column / 4];
    }
}

INLINE const uint32_t *sort_by_network(uint32_t *keys, uint32_t *spare, size_t count)
{
    const size_t room = cl_key_room(count), height = room / COLUMNS;
    row *table = (row *)keys, *end = table + height;
    memset(keys + count, 0xFF, (room - count) * sizeof *keys);
    sort_columns(table, end);
    merge_columns(table, end, 2);
    merge_columns(table, end, 4);
    merge_columns(table, end, 8);
    if (COLUMNS > 8)
        merge_columns(table, end, 16);
    list_by_column(table, height, spare);
    return spare;
}
