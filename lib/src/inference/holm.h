/* Holm's step-down adjustment, which bounds the chance of any false finding among many tests. */
#pragma once

#include "base/job.h"

/* Sets each `p_adjusted`. A test without a p-value is no part of the family. */
[[nodiscard]] bool cl_adjust_by_holm(cl_job *job, cutline_test *tests, size_t count);
