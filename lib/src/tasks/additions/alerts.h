/* Rows with no label are absent from a report, but they raise alerts like any others. For binary
 * data, this counts them in the alert rates, in the bounds on those, and in the histogram. */
#pragma once

#include "tasks/report.h"

/* Evaluates rows that all have a label. */
typedef bool cl_reporter(cl_job *job, const cl_settings *settings, const cutline_data *data,
                         cutline_report *report);

/* Reports on rows of one label each, of which some may be CUTLINE_NO_LABEL. */
[[nodiscard]] bool cl_report_partly_labelled(cl_job *job, const cl_settings *settings,
                                             const cutline_data *data, cl_reporter *report_on,
                                             cutline_report *report);
