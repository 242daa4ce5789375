/* A row packed into 64 bits for sorting: the magnitude of its score, then its class in the lowest
 * bit. The sign is left out to make room, so only entries of one sign may be compared. Among those,
 * ascending entries are descending scores. */
#ifndef CL_ENTRY_H
#define CL_ENTRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t cl_entry;

#define CL_SIGN_BIT (UINT64_C(1) << 63)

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

static inline cl_entry cl_entry_of(uint64_t score_bits, unsigned label)
{
    uint64_t flip_unless_negative = (score_bits >> 63) - 1;
    return (score_bits ^ flip_unless_negative) << 1 | label;
}

static inline double cl_entry_score(cl_entry entry, bool negative)
{
    return cl_from_bits((entry >> 1) ^ (negative ? CL_SIGN_BIT : ~CL_SIGN_BIT));
}

static inline bool cl_scores_differ(cl_entry a, cl_entry b)
{
    return (a ^ b) > 1;
}

/* Entries and, unless all rows have mass 1, their masses. */
typedef struct cl_entries {
    cl_entry *entry;
    double *mass;
} cl_entries;

static inline cl_entries cl_entries_from(cl_entries all, size_t first)
{
    return (cl_entries){all.entry + first, all.mass ? all.mass + first : NULL};
}

/* A load waits for the addresses of the stores before it. Moving items a few at a time, with all
 * their loads first, makes a scatter three times faster. */
enum { CL_AT_ONCE = 4 };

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

/* Sorts by score, keeping the order of ties. `spare` has room for as many. */
void cl_sort(cl_entries items, cl_entries spare, size_t count);

#endif
