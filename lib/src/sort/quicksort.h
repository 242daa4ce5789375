/* Sorts any number of entries of one sign that have no masses. */
#pragma once

#include "base/job.h"

/* `size` is that of a cl_entry or a cl_narrow_entry. `from` is used up. */
void cl_quicksort(const cl_job *job, void *to, void *from, size_t count, size_t size);
