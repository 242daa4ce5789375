/* The two ends of a call: from the caller's input to checked rows and settled defaults, and from
 * the job's fate to a status. */
#pragma once

#include "tasks/report.h"

/* Checks the options and the rows, transforms the scores in `data`, and settles the defaults.
 * Invalid input fails the job and fills `error`. */
bool cl_prepare(cl_arena *arena, cutline_data *data, const cutline_options *options,
                cl_settings *settings, cutline_error *error);

/* Ends a job, or the failure to start one where `job` is nullptr. If the job failed, it frees
 * *result, sets that to nullptr and completes `error`, which may be nullptr. */
cutline_status cl_finish(cl_job *job, void **result, cutline_error *error);
