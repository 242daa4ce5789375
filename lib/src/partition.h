/* The first step of sorting: one pass that deals the rows into buckets by score. Each bucket fits
 * in cache and holds one sign, and equal scores share a bucket. */
#ifndef CL_PARTITION_H
#define CL_PARTITION_H

#include "entry.h"
#include "job.h"

typedef struct cl_bucket {
    size_t first, count;
    bool negative;
} cl_bucket;

typedef struct cl_partition {
    size_t count;
    cl_bucket *buckets; /* highest scores first; none is empty */
} cl_partition;

/* Writes the binary rows of `data` that have mass to `items`, keeping their order in a bucket. */
bool cl_partition_rows(cl_arena *arena, const cutline_data *data, cl_entries items,
                       cl_partition *partition);

#endif
