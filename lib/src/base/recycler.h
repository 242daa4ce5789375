/* Memory for a job that one thread repeats many times. Its blocks are used again, which spares the
 * system from mapping and clearing fresh pages each time. */
#pragma once

#include "base/job.h"

/* Start with {.arena = arena}, which owns the blocks. */
typedef struct cl_recycler {
    cl_arena *arena;
    union cl_recycled *unused[4 * 64]; /* by size: four to each power of two */
} cl_recycler;

/* A job on this runtime fails only when the arena's job has. It cannot resize a block. */
cutline_runtime cl_recycling_runtime(cl_recycler *recycler);
