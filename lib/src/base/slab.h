/* Memory for one thread's many small results. They are cut from a few large blocks, which the
 * arena frees. */
#pragma once

#include "base/job.h"

/* Start with {.arena = arena}. */
typedef struct cl_slab {
    cl_arena *arena;
    size_t expected; /* the bytes that are sure to be asked for, which the owner keeps up to date */
    char *next;
    size_t left;
} cl_slab;

/* For a job that only takes blocks. */
cutline_runtime cl_slab_runtime(cl_slab *slab);
