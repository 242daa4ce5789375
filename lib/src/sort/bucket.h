/* The second step of sorting: each bucket on its own. */
#pragma once

#include "sort/partition.h"

/* Gives its entries in order, each of cl_entry_size, or nullptr. Where the rows have masses, those
 * go to `masses`, and rows of equal score keep their order. */
[[nodiscard]] const void *cl_sort_bucket(cl_arena *arena, const cl_partition *partition,
                                         const cl_bucket *bucket, double *masses);
