/* Each class's scores in bins whose edges are short thresholds. */
#pragma once

#include "tally/tally.h"

/* `wanted` are two thresholds to have among the edges, or NaN. */
[[nodiscard]] bool cl_histogram(cl_job *job, const cl_tally *tally, size_t max_points,
                                const double wanted[2], cutline_histogram *histogram);
