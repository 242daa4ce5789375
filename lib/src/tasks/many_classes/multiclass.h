/* The multiclass report: what needs whole rows, and the K x K matrix. */
#pragma once

#include "tasks/report.h"

/* Fills all but the groups. */
bool cl_report_multiclass(cl_job *job, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report);
