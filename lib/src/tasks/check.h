/* All checks of the caller's input, so that the arithmetic needs none. */
#pragma once

#include "base/job.h"

/* Each returns an error whose message is nullptr if all is well. The shape is checked first. */
cutline_error cl_check_shape(const cutline_data *data);
cutline_error cl_check_options(const cutline_options *options, const cutline_data *data);

/* Also finds whether the scores of all rows with mass lie in [0, 1]. */
cutline_error cl_check_values(cl_job *job, const cutline_data *data, bool *probabilities);

static inline cutline_error cl_fault(const char *field, const char *message)
{
    return (cutline_error){field, message, CUTLINE_NO_ROW};
}
