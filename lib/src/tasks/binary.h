/* The binary report: one assessment, seen from both classes. */
#pragma once

#include "tasks/report.h"

/* Fills all but the groups. `tally` is nullptr for predictions alone. */
bool cl_report_binary(cl_job *job, const cl_settings *settings, const cutline_data *data,
                      cl_tally *tally, cutline_report *report);
