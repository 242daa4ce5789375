/* The scores of a report beside those of an earlier one. */
#pragma once

#include "tasks/report.h"

/* Refuses a reference that does not suit the rows. */
cutline_error cl_check_reference(const cl_settings *settings, const cutline_data *data);

/* Completes a report with what `reference` and `keep_scores` ask for. */
[[nodiscard]] bool cl_add_drift(cl_job *job, const cl_settings *settings, const cutline_data *data,
                                cutline_report *report);
