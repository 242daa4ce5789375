/* A cost for each confusion of one class with another. */
#pragma once

#include "tasks/report.h"

/* Adds metrics.cost and by_expected_cost to a multiclass report, as far as they are wanted. */
[[nodiscard]] bool cl_add_matrix_costs(cl_job *job, const cl_settings *settings,
                                       const cutline_data *data, cutline_report *report);
