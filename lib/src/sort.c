/* A radix sort that reads only the leading bits in which the entries differ, a few more than it
 * takes to tell that many apart. The few runs still out of order are then sorted the same way. */
#include "entry.h"

enum {
    INSERTION_MAX = 24,
    MAX_DIGIT_BITS = 11,
    MAX_DIGITS = 3,
    MARGIN_BITS = 4,  /* about one entry in 16 then shares its leading bits with another */
    BINADE_BITS = 53, /* the part of an entry below its exponent */
};

/* The bits to sort by: `count` digits of (entry - base) >> shift. */
typedef struct digits {
    cl_entry base;
    unsigned shift, bits, count;
} digits;

static unsigned bit_width(uint64_t value)
{
    unsigned width = 0;
    for (unsigned step = 32; step; step /= 2)
        if (value >> (width + step))
            width += step;
    return width + (value != 0);
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static bool precedes(cl_entry a, cl_entry b)
{
    return (a | 1) < b;
}

static void insertion_sort(cl_entries items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        cl_entry entry = items.entry[i];
        double mass = items.mass ? items.mass[i] : 1;
        size_t place = i;
        for (; place > 0 && precedes(entry, items.entry[place - 1]); place--) {
            items.entry[place] = items.entry[place - 1];
            if (items.mass)
                items.mass[place] = items.mass[place - 1];
        }
        items.entry[place] = entry;
        if (items.mass)
            items.mass[place] = mass;
    }
}

static digits choose_digits(const cl_entry *entries, size_t count)
{
    cl_entry low = entries[0], high = entries[0];
    for (size_t i = count % 2; i < count; i += 2) { /* in pairs, which halves the two chains */
        cl_entry a = entries[i], b = entries[i + 1];
        cl_entry lower = a < b ? a : b, higher = a ^ b ^ lower;
        low = lower < low ? lower : low;
        high = higher > high ? higher : high;
    }
    low &= ~(cl_entry)1;
    unsigned varying = bit_width((high - low) >> 1);
    if (varying == 0)
        return (digits){0};

    /* Scores crowd into a few exponents, so those bits tell little apart. */
    unsigned exponent_bits = varying >= BINADE_BITS ? varying + 1 - BINADE_BITS : 0;
    unsigned wanted = least(varying, bit_width(count) + MARGIN_BITS + exponent_bits);
    unsigned widest = least(MAX_DIGIT_BITS, bit_width(count) + 1);
    digits chosen = {.base = low, .count = least(MAX_DIGITS, (wanted + widest - 1) / widest)};
    chosen.bits = least(widest, (wanted + chosen.count - 1) / chosen.count);
    chosen.shift = 1 + varying - least(varying, chosen.count * chosen.bits);
    return chosen;
}

static inline uint64_t leading_bits(digits by, cl_entry entry)
{
    return (entry - by.base) >> by.shift;
}

static inline void count_digits(const cl_entry *entries, size_t at_once, digits by,
                                uint32_t sizes[][1 << MAX_DIGIT_BITS])
{
    uint64_t leading[CL_AT_ONCE], mask = ((uint64_t)1 << by.bits) - 1;
    for (size_t i = 0; i < at_once; i++)
        leading[i] = leading_bits(by, entries[i]);
    for (unsigned digit = 0; digit < by.count; digit++)
        for (size_t i = 0; i < at_once; leading[i++] >>= by.bits)
            sizes[digit][leading[i] & mask]++;
}

static inline void move_by_digit(cl_entries from, cl_entries to, size_t first, size_t at_once,
                                 digits by, uint32_t *next_place)
{
    cl_entry entry[CL_AT_ONCE];
    uint32_t place[CL_AT_ONCE];
    for (size_t i = 0; i < at_once; i++)
        entry[i] = from.entry[first + i];
    for (size_t i = 0; i < at_once; i++)
        place[i] = next_place[leading_bits(by, entry[i]) & (((uint64_t)1 << by.bits) - 1)]++;
    for (size_t i = 0; i < at_once; i++)
        to.entry[place[i]] = entry[i];
    for (size_t i = 0; from.mass && i < at_once; i++)
        to.mass[place[i]] = from.mass[first + i];
}

static void sort_by_digits(cl_entries items, cl_entries spare, size_t count, digits by)
{
    uint32_t places[MAX_DIGITS][1 << MAX_DIGIT_BITS];
    size_t values = (size_t)1 << by.bits, bulk = count - count % CL_AT_ONCE;
    for (unsigned digit = 0; digit < by.count; digit++)
        memset(places[digit], 0, values * sizeof(uint32_t));
    for (size_t i = 0; i < bulk; i += CL_AT_ONCE)
        count_digits(items.entry + i, CL_AT_ONCE, by, places);
    for (size_t i = bulk; i < count; i++)
        count_digits(items.entry + i, 1, by, places);

    cl_entries from = items, to = spare;
    for (unsigned digit = 0; digit < by.count; digit++, by.shift += by.bits) {
        uint32_t *place = places[digit];
        cl_sizes_to_starts(place, values);
        for (size_t i = 0; i < bulk; i += CL_AT_ONCE)
            move_by_digit(from, to, i, CL_AT_ONCE, by, place);
        for (size_t i = bulk; i < count; i++)
            move_by_digit(from, to, i, 1, by, place);
        cl_entries filled = to;
        to = from;
        from = filled;
    }
    if (from.entry != items.entry) {
        memcpy(items.entry, from.entry, count * sizeof(cl_entry));
        if (items.mass)
            memcpy(items.mass, from.mass, count * sizeof(double));
    }
}

void cl_sort(cl_entries items, cl_entries spare, size_t count)
{
    if (count <= INSERTION_MAX) {
        insertion_sort(items, count);
        return;
    }
    digits by = choose_digits(items.entry, count);
    if (by.count == 0)
        return;
    sort_by_digits(items, spare, count, by);

    const cl_entry *entry = items.entry;
    for (size_t i = 1; i < count; i++) {
        if (!precedes(entry[i], entry[i - 1]))
            continue;
        uint64_t leading = leading_bits(by, entry[i]);
        size_t first = i - 1;
        while (first > 0 && leading_bits(by, entry[first - 1]) == leading)
            first--;
        while (i + 1 < count && leading_bits(by, entry[i + 1]) == leading)
            i++;
        cl_sort(cl_entries_from(items, first), spare, i + 1 - first);
    }
}
