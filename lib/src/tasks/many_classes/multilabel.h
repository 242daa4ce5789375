/* The multilabel report: what needs whole rows. */
#pragma once

#include "tasks/report.h"

/* Fills all but the groups. */
bool cl_report_multilabel(cl_job *job, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report);
