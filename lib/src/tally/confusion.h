/* Counting a binary problem's confusion matrix from its rows, where a tally cannot tell. */
#pragma once

#include "tally/point.h"

/* Before any rescaling to a prevalence. Without weights, the two are equal. */
typedef struct cl_confusion {
    cl_cells mass, squares;
} cl_confusion;

/* At the ranked score `cutoff`, or as predicted where that is NaN. */
cl_confusion cl_count_confusion(const cutline_data *data, double cutoff);
