/* Bootstrap intervals for the averages over classes. */
#pragma once

#include "tasks/report.h"

/* Does nothing unless the settings want them. */
[[nodiscard]] bool cl_add_average_intervals(cl_job *job, const cl_settings *settings,
                                            const cutline_data *data, cutline_report *report);
