/* Runtimes that vary the order of work, count memory, run out of it, and cancel. */
#pragma once

#include "scenario.h"

#include <stdatomic.h>

/* Runs the tasks from last to first, on the calling thread. */
extern const cutline_runtime BACKWARDS;
extern const cutline_runtime TWO_THREADS, FIVE_THREADS;

typedef struct meter {
    size_t failing_allocation, cancelling_poll; /* counted from 1; 0 for never */
    atomic_size_t allocations, polls, live_blocks;
} meter;

/* `base` may be NULL. Fresh memory comes filled with noise. */
cutline_runtime metered(meter *counts, const cutline_runtime *base);
