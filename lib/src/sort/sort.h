/* Sorting wide entries, with or without masses. */
#pragma once

#include "base/job.h"
#include "sort/entry.h"

/* Sorts entries of one sign by score, and ties with masses keep their order. `from` is used up. */
void cl_sort(const cl_job *job, cl_entries to, cl_entries from, size_t count);
