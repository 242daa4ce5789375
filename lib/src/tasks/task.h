/* The report that suits the data's task. */
#pragma once

#include "tasks/report.h"

/* Fills all but the groups. */
bool cl_report(cl_job *job, const cl_settings *settings, const cutline_data *data,
               cutline_report *report);
