/* A radix sort, lowest digit first. */
#include "sort/keys.h"

#include "sort/entry.h"

static constexpr unsigned MAX_DIGIT_BITS = 10;

static inline void move_keys(const uint32_t *from, uint32_t *to, size_t at_once, unsigned shift,
                             uint32_t mask, uint32_t *next_place)
{
    uint16_t digit[CL_AT_ONCE];
    for (size_t i = 0; i < at_once; i++)
        digit[i] = (uint16_t)(from[i] >> shift & mask);
    cl_scatter_keys(to, from, at_once, digit, next_place);
}

static void sort_by_digit(const uint32_t *from, uint32_t *to, size_t count, unsigned shift,
                          unsigned bits)
{
    const uint32_t mask = (1U << bits) - 1;
    uint32_t places[1 << MAX_DIGIT_BITS];
    memset(places, 0, sizeof *places << bits);
    for (size_t i = 0; i < count; i++)
        places[from[i] >> shift & mask]++;
    cl_sizes_to_starts(places, mask + 1);
    size_t i = 0;
    for (; i + CL_AT_ONCE <= count; i += CL_AT_ONCE)
        move_keys(from + i, to, CL_AT_ONCE, shift, mask, places);
    for (; i < count; i++)
        move_keys(from + i, to, 1, shift, mask, places);
}

const uint32_t *cl_sort_keys(uint32_t *keys, uint32_t *spare, size_t count, unsigned settled_bits)
{
    const unsigned bits = (unsigned)cl_min(cl_bit_width(count - 1) + 1, MAX_DIGIT_BITS);
    for (unsigned shift = settled_bits; shift < 32; shift += bits) {
        uint32_t *filled = spare;
        sort_by_digit(keys, filled, count, shift, bits);
        spare = keys;
        keys = filled;
    }
    return keys;
}
