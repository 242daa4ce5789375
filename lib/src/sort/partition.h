/* The first step of sorting: one pass that scatters the rows into buckets by score. Each bucket
 * holds one sign, equal scores share a bucket, and most buckets fit one set of sort keys. */
#pragma once

#include "base/job.h"
#include "sort/ordered.h"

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
    uint16_t *starts;        /* for each part: where each bin starts, and where the last one ends */
} cl_partition;

/* Scatters the binary rows of `data` that have mass. Only cl_sort_bucket needs the `pieces`. */
[[nodiscard]] bool cl_partition_rows(cl_arena *arena, cl_arena *pieces, const cutline_data *data,
                                     cl_partition *partition);

/* Rows of equal score keep their order, if they have masses. */
[[nodiscard]] bool cl_sort_bucket(cl_job *job, const cl_partition *partition,
                                  const cl_bucket *bucket, cl_entries to);
