/* All checks of the caller's input, so that the arithmetic needs none. */
#pragma once

#include "base/job.h"

/* Each returns an error whose message is nullptr if all is well. The shape is checked first. */
cutline_error cl_check_shape(const cutline_data *data);
cutline_error cl_check_options(const cutline_options *options, const cutline_data *data);

/* What the range of the scores, in the rows with mass, makes them. */
typedef enum cl_score_kind : uint8_t {
    CL_PROBABILITIES, /* in [0, 1], but for rounding */
    CL_MARGINS,       /* or logits: some below -1 and some above 1 */
    CL_OTHER_SCORES
} cl_score_kind;

/* Also finds the kind of the scores. */
cutline_error cl_check_values(cl_job *job, const cutline_data *data, cl_score_kind *kind);

static inline cutline_error cl_fault(const char *field, const char *message)
{
    return (cutline_error){field, message, CUTLINE_NO_ROW};
}
