/* Entries are sorted through 32-bit keys: the leading bits in which they differ, then their index.
 * The few that those bits do not tell apart are then sorted the same way. Too many entries for one
 * set of keys are first split by their leading byte.
 *
 * Where a key can hold all the bits that vary, as for scores that were float32, it stands for the
 * entry itself. */
#include "sort/sort.h"

#include "base/processor.h"
#include "base/rows.h"
#include "sort/keys.h"

static constexpr size_t INSERTION_MAX = 12;
static constexpr unsigned SPLIT_BITS = 8;
static constexpr size_t CHECKED_AT_ONCE = 32;

typedef struct sorting {
    cl_entries to, from;
    uint32_t *keys;
    cl_task *sort; /* sort_items or its clone, through which it calls itself */
    cl_key_sort *sort_keys;
} sorting;

/* The highest few of the bits that vary are (entry - base) >> shift. */
typedef struct leading {
    cl_entry base;
    unsigned shift;
    bool whole; /* they are all that vary */
} leading;

static inline uint32_t leading_bits(leading by, cl_entry entry)
{
    return (uint32_t)((entry - by.base) >> by.shift);
}

/* The bits in which some entries' scores differ are `low` to `high` of entry - base, exclusive. */
typedef struct varying {
    cl_entry base;
    unsigned low, high;
} varying;

/* False if all scores are equal. */
static bool find_varying(const cl_entry *entries, size_t count, varying *bits)
{
    int64_t low = INT64_MAX, high = 0; /* vectors compare only with a sign */
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t score = (int64_t)(entries[i] >> 1);
        low = score < low ? score : low;
        high = score > high ? score : high;
        differences |= entries[i] ^ entries[0];
    }
    if (low == high)
        return false;
    *bits = (varying){(cl_entry)low << 1, 1 + (unsigned)__builtin_ctzll(differences >> 1),
                      1 + cl_bit_width((uint64_t)(high - low))};
    return true;
}

static leading leading_of(varying bits, unsigned most)
{
    const bool whole = bits.high - bits.low <= most;
    return (leading){bits.base, whole ? bits.low : bits.high - most, whole};
}

static inline bool precedes(cl_entry a, cl_entry b)
{
    return (a | 1) < b;
}

static void insertion_sort(cl_entries to, cl_entries from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && precedes(from.entry[i], to.entry[place - 1]); place--)
            cl_copy_entries(cl_entries_from(to, place), cl_entries_from(to, place - 1), 1);
        cl_copy_entries(cl_entries_from(to, place), cl_entries_from(from, i), 1);
    }
}

/* Sorts some of the entries that have already been moved. */
static void sort_again(const sorting *work, size_t first, size_t end)
{
    sorting some = *work;
    some.to = cl_entries_from(work->to, first);
    cl_copy_entries(some.from, some.to, end - first);
    some.sort(&some, end - first);
}

static void sort_by_splitting(const sorting *work, size_t count, leading by)
{
    const cl_entries from = work->from;
    uint32_t ends[1 << SPLIT_BITS] = {};
    for (size_t i = 0; i < count; i++)
        ends[leading_bits(by, from.entry[i])]++;
    cl_sizes_to_starts(ends, 1 << SPLIT_BITS);
    for (size_t first = 0; first < count; first += CL_BATCH) {
        size_t batch = cl_min(CL_BATCH, count - first);
        uint16_t bin[CL_BATCH];
        for (size_t i = 0; i < batch; i++)
            bin[i] = (uint16_t)leading_bits(by, from.entry[first + i]);
        cl_scatter_entries(work->to, cl_entries_from(from, first), batch, bin, ends);
    }
    for (size_t bin = 0, first = 0; !by.whole && first < count; bin++) {
        if (ends[bin] == count || ends[bin + 1] - first > CL_MAX_KEYS) {
            sort_again(work, first, ends[bin]);
            first = ends[bin];
        }
    }
}

static inline void move_in_order(cl_entries to, cl_entries from, const uint32_t *sorted,
                                 size_t at_once, uint32_t index_mask)
{
    cl_entry entry[CL_AT_ONCE];
    for (size_t i = 0; i < at_once; i++)
        entry[i] = from.entry[sorted[i] & index_mask];
    for (size_t i = 0; i < at_once; i++)
        to.entry[i] = entry[i];
    for (size_t i = 0; from.mass && i < at_once; i++)
        to.mass[i] = from.mass[sorted[i] & index_mask];
}

static void order_by_keys(const sorting *work, size_t count, leading by, unsigned index_bits)
{
    const cl_entries to = work->to, from = work->from;
    uint32_t *keys = work->keys;
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        keys[i] = leading_bits(by, from.entry[i]) << index_bits | i;
    const uint32_t *sorted = work->sort_keys(keys, keys + cl_key_room(count), count, index_bits);
    const uint32_t index_mask = (1U << index_bits) - 1;
    size_t i = 0;
    for (; i + CL_AT_ONCE <= count; i += CL_AT_ONCE)
        move_in_order(cl_entries_from(to, i), from, sorted + i, CL_AT_ONCE, index_mask);
    for (; i < count; i++)
        move_in_order(cl_entries_from(to, i), from, sorted + i, 1, index_mask);
}

/* The first entry from `first` on that belongs before its neighbour, or `count`. */
static size_t next_misplaced(const cl_entry *entry, size_t first, size_t count)
{
    for (; first + CHECKED_AT_ONCE <= count; first += CHECKED_AT_ONCE) {
        uint64_t any = 0;
        for (size_t i = first; i < first + CHECKED_AT_ONCE; i++)
            any |= (entry[i] >> 1) - (entry[i - 1] >> 1);
        if (any & CL_SIGN_BIT)
            break;
    }
    while (first < count && !precedes(entry[first], entry[first - 1]))
        first++;
    return first;
}

static void sort_by_keys(const sorting *work, size_t count, leading by, unsigned index_bits)
{
    order_by_keys(work, count, by, index_bits);
    const cl_entry *entry = work->to.entry;
    for (size_t end = 1; !by.whole && (end = next_misplaced(entry, end, count)) < count;) {
        uint32_t shared = leading_bits(by, entry[end]);
        size_t first = end - 1;
        while (first > 0 && leading_bits(by, entry[first - 1]) == shared)
            first--;
        while (end < count && leading_bits(by, entry[end]) == shared)
            end++;
        sort_again(work, first, end);
    }
}

/* A key holds the varying bits at its top, and the class below them. */
static void sort_as_keys(const sorting *work, size_t count, varying bits)
{
    const cl_entry *from = work->from.entry;
    cl_entry *to = work->to.entry;
    uint32_t *keys = work->keys;
    const unsigned unused = 31 - (bits.high - bits.low);
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint32_t)((from[i] - bits.base) >> bits.low << 1 | (from[i] & 1)) << unused;
    const uint32_t *sorted = work->sort_keys(keys, keys + cl_key_room(count), count, unused);
    for (size_t i = 0; i < count; i++) {
        const cl_entry key = sorted[i] >> unused;
        to[i] = bits.base + (key >> 1 << bits.low) + (key & 1);
    }
}

static void sort_items(void *argument, size_t count)
{
    const sorting *work = argument;
    const unsigned index_bits = cl_bit_width(count - 1);
    varying bits;
    if (count <= INSERTION_MAX)
        insertion_sort(work->to, work->from, count);
    else if (!find_varying(work->from.entry, count, &bits))
        cl_copy_entries(work->to, work->from, count);
    else if (count > CL_MAX_KEYS)
        sort_by_splitting(work, count, leading_of(bits, SPLIT_BITS));
    else if (!work->from.mass && bits.high - bits.low < 32)
        sort_as_keys(work, count, bits);
    else
        sort_by_keys(work, count, leading_of(bits, 32 - index_bits), index_bits);
}
CL_VECTOR_CLONES(sort_items)

void cl_sort(const cl_job *job, cl_entries to, cl_entries from, size_t count)
{
    alignas(64) uint32_t keys[2 * CL_MAX_KEYS];
    sorting work = {to, from, keys, CL_FASTEST(job, sort_items), CL_FASTEST(job, cl_sort_keys)};
    work.sort(&work, count);
}
