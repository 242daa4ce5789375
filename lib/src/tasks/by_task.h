/* Hands rows to the code of their task. */
#pragma once

#include "tasks/report.h"

/* As cl_report, but for what is resampled by evaluating again. */
[[nodiscard]] bool cl_report_by_task(cl_job *job, const cl_settings *settings,
                                     const cutline_data *data, cutline_report *report);
