/* Counting a binary problem's calls from its rows, where a tally cannot tell. */
#pragma once

#include "tally/point.h"

/* Before any rescaling to a prevalence. Without weights, the two are equal. */
typedef struct cl_calls {
    cl_cells mass, squares;
} cl_calls;

/* At `threshold`, or as predicted where that is NaN. */
cl_calls cl_count_calls(const cutline_data *data, double threshold);
