/* The rows that a model gets most wrong. */
#pragma once

#include "tasks/report.h"

[[nodiscard]] bool cl_add_worst(cl_job *job, const cl_settings *settings, const cutline_data *data,
                                cutline_report *report);
