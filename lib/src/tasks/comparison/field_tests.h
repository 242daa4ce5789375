/* The tests that the options ask for, in each pair of a comparison. */
#pragma once

#include "tasks/comparison/comparison_pair.h"

/* The pairs have their own DeLong's test already. `options` are the caller's. */
[[nodiscard]] bool cl_test_fields(cl_job *job, const cutline_options *options,
                                  const cl_model *models, const cutline_comparison *comparison,
                                  cutline_pair *pairs);
