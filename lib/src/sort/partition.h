/* The first step of sorting: one pass that scatters the rows into buckets by score. Each bucket
 * holds one sign, equal scores share a bucket, and most buckets fit one set of sort keys. */
#pragma once

#include "base/job.h"
#include "sort/entry.h"

typedef struct cl_bucket {
    size_t first, count; /* its place among the sorted rows */
    cl_range bins;
    bool negative;
} cl_bucket;

typedef struct cl_partition {
    size_t count;
    cl_bucket *buckets; /* highest scores first; none is empty */

    /* Each part of the rows is put in order of bin where it lies, so a thread writes only to its
     * own cache. A bucket is thus in pieces, one in each part. */
    size_t parts, bins;
    cl_entries items;
    uint16_t *starts; /* for each part: where each bin starts, and where the last one ends */
} cl_partition;

/* Scatters the binary rows of `data` that have mass. `pieces` holds what only cl_copy_bucket needs.
 */
[[nodiscard]] bool cl_partition_rows(cl_arena *arena, cl_arena *pieces, const cutline_data *data,
                                     cl_partition *partition);

/* Rows of equal score keep their order. */
void cl_copy_bucket(const cl_partition *partition, const cl_bucket *bucket, cl_entries to);
