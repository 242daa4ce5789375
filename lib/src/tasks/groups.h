/* A report for each group: the rows are put in order of group, and each slice is evaluated like any
 * other batch. */
#pragma once

#include "tasks/report.h"

bool cl_add_groups(cl_job *job, const cl_settings *settings, const cutline_data *data,
                   cutline_report *report);
