/* The first step of sorting: one pass that scatters the rows into buckets by score. Each bucket
 * holds one sign, equal scores share a bucket, and most buckets fit one set of sort keys. A small
 * batch without masses only gets a bucket for each sign. */
#pragma once

#include "base/job.h"
#include "sort/ordered.h"

/* A part stays in the second-level cache, and its places fit 16 bits. */
constexpr size_t CL_PART_ROWS = 1 << 15;

typedef struct cl_bucket {
    size_t first, count; /* its place among the sorted rows */
    cl_range bins;
    bool negative;
} cl_bucket;

typedef struct cl_partition {
    size_t count;
    cl_bucket *buckets; /* highest scores first; none is empty */

    const cutline_data *data;
    cl_order order; /* rows that have one stay where they are, and the rest below is not set */

    /* Each part of the rows is put in order of bin where it lies, so a thread writes only to its
     * own cache. A bucket is thus in pieces, one in each part. */
    size_t parts, bins;
    cl_entries items;
    cl_narrow_entry *narrow; /* in their place, for float32 scores without masses */
    uint16_t *starts; /* for each of several parts: where each bin starts, and the last ends */
} cl_partition;

/* Scatters the binary rows of `data` that have mass. Only bucket.h needs the `pieces`. */
[[nodiscard]] bool cl_partition_rows(cl_arena *arena, cl_arena *pieces, const cutline_data *data,
                                     cl_partition *partition);

static inline uint16_t *cl_starts_of(const cl_partition *partition, size_t part)
{
    return partition->starts + part * (partition->bins + 1);
}

static inline char *cl_items_of(const cl_partition *partition)
{
    return partition->narrow ? (char *)partition->narrow : (char *)partition->items.entry;
}

static inline size_t cl_entry_size(const cl_partition *partition)
{
    return partition->narrow ? sizeof(cl_narrow_entry) : sizeof(cl_entry);
}

[[gnu::always_inline]] static inline void cl_prefetch_items(const cl_partition *partition,
                                                            cl_range places)
{
    const size_t size = cl_entry_size(partition);
    for (size_t byte = places.from * size; byte < places.to * size; byte += CL_CACHE_LINE) {
        __builtin_prefetch(cl_items_of(partition) + byte);
        if (partition->items.mass)
            __builtin_prefetch((char *)partition->items.mass + byte);
    }
}
