/* A row packed into 64 bits for sorting: the magnitude of its score, then its class in the lowest
 * bit. The sign is left out to make room, so only entries of one sign may be compared. Among those,
 * ascending entries are descending scores. */
#pragma once

#include "base/rows.h"

#include <string.h>

typedef uint64_t cl_entry;

constexpr uint64_t CL_SIGN_BIT = UINT64_C(1) << 63;

static inline uint64_t cl_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double cl_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Adding zero turns -0 into 0. */
static inline uint32_t cl_float_bits(float value)
{
    uint32_t bits;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline cl_entry cl_entry_of(uint64_t score_bits, unsigned label)
{
    uint64_t flip_unless_negative = (score_bits >> 63) - 1;
    return (score_bits ^ flip_unless_negative) << 1 | label;
}

/* The same in 32 bits, for a float32 score. */
typedef uint32_t cl_narrow_entry;

static inline cl_narrow_entry cl_narrow_entry_of(float score, unsigned label)
{
    const uint32_t bits = cl_float_bits(score), flip_unless_negative = (bits >> 31) - 1;
    return (bits ^ flip_unless_negative) << 1 | label;
}

static inline float cl_narrow_score(cl_narrow_entry entry, bool negative)
{
    const uint32_t bits = entry >> 1 ^ (negative ? ~(uint32_t)INT32_MAX : INT32_MAX);
    float score;
    memcpy(&score, &bits, sizeof score);
    return score;
}

/* Item i of an array of either kind of entry. With a constant `size`, each is one instruction. */
static inline uint64_t cl_item_at(const void *items, size_t i, size_t size)
{
    uint64_t wide = 0;
    uint32_t narrow = 0;
    memcpy(size == sizeof wide ? (void *)&wide : &narrow, (const char *)items + i * size,
           size == sizeof wide ? sizeof wide : sizeof narrow);
    return wide | narrow;
}

static inline void cl_set_item(void *items, size_t i, size_t size, uint64_t item)
{
    const uint32_t narrow = (uint32_t)item;
    memcpy((char *)items + i * size, size == sizeof item ? (const void *)&item : &narrow, size);
}

/* Of up to CL_BATCH neighbouring binary rows. */
static inline void cl_pack_entries(const cutline_data *data, size_t first, size_t count,
                                   cl_entry *restrict entries)
{
    double scores[CL_BATCH];
    cl_copy_scores(data, first, count, scores);
    cl_prefetch_ahead(data->labels + first, CL_BATCH * sizeof(cutline_label));
    for (size_t i = 0; i < count; i++)
        entries[i] = cl_entry_of(cl_bits(scores[i]), data->labels[first + i]);
}

/* Of one entry, or of lanes of them. */
#define CL_SCORE_BITS(entry, negative) ((entry) >> 1 ^ ((negative) ? CL_SIGN_BIT : ~CL_SIGN_BIT))

/* Entries and, unless all rows have mass 1, their masses. */
typedef struct cl_entries {
    cl_entry *entry;
    double *mass;
} cl_entries;

static inline cl_entries cl_entries_from(cl_entries all, size_t first)
{
    return (cl_entries){all.entry + first, all.mass ? all.mass + first : nullptr};
}

static inline bool cl_take_entries(cl_arena *arena, size_t count, bool masses, cl_entries *taken)
{
    *taken = (cl_entries){cl_take(arena, count, sizeof(cl_entry)),
                          masses ? cl_take(arena, count, sizeof(double)) : nullptr};
    return taken->entry && (taken->mass || !masses);
}

static inline void cl_copy_entries(cl_entries to, cl_entries from, size_t count)
{
    memcpy(to.entry, from.entry, count * sizeof(cl_entry));
    if (to.mass && from.mass)
        memcpy(to.mass, from.mass, count * sizeof(double));
}

/* A load waits for the addresses of the stores before it. Moving items a few at a time, with all
 * their loads first, makes a scatter three times faster. */
constexpr size_t CL_AT_ONCE = 4;

/* The middle step of a counting sort. */
static inline void cl_sizes_to_starts(uint32_t *sizes, size_t count)
{
    uint32_t start = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = sizes[i];
        sizes[i] = start;
        start += size;
    }
}

static inline void cl_scatter_some(cl_entries to, cl_entries from, size_t first, size_t at_once,
                                   const uint16_t *bin, uint32_t *next_place)
{
    cl_entry entry[CL_AT_ONCE];
    uint32_t place[CL_AT_ONCE];
    for (size_t i = 0; i < at_once; i++) {
        entry[i] = from.entry[first + i];
        place[i] = bin[first + i];
    }
    for (size_t i = 0; i < at_once; i++)
        place[i] = next_place[place[i]]++;
    for (size_t i = 0; i < at_once; i++)
        to.entry[place[i]] = entry[i];
    for (size_t i = 0; from.mass && i < at_once; i++)
        to.mass[place[i]] = from.mass[first + i];
}

static inline void cl_scatter_keys(uint32_t *to, const uint32_t *from, size_t at_once,
                                   const uint16_t *bin, uint32_t *next_place)
{
    uint32_t key[CL_AT_ONCE], place[CL_AT_ONCE];
    for (size_t i = 0; i < at_once; i++)
        key[i] = from[i];
    for (size_t i = 0; i < at_once; i++)
        place[i] = next_place[bin[i]]++;
    for (size_t i = 0; i < at_once; i++)
        to[place[i]] = key[i];
}

/* The last step: each entry goes to the next place in its bin. */
static inline void cl_scatter_entries(cl_entries to, cl_entries from, size_t count,
                                      const uint16_t *bin, uint32_t *next_place)
{
    size_t i = 0;
    for (; i + CL_AT_ONCE <= count; i += CL_AT_ONCE)
        cl_scatter_some(to, from, i, CL_AT_ONCE, bin, next_place);
    for (; i < count; i++)
        cl_scatter_some(to, from, i, 1, bin, next_place);
}
