/* The threads, memory and limits that all of a Python process's evaluations share. */
#pragma once

#include "server/resources/runtime.h"

typedef struct process {
    resources *shared;
    limits limits;
} process;

/* Starts them on first use, from the CUTLINE_* variables, and again after a fork. The caller holds
 * the GIL. NULL on failure. */
[[nodiscard]] const process *process_get(problem *failure);
