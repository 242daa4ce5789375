/* The intervals of the points that `at` asks for. Each resample finds its own cut. */
#pragma once

#include "inference/replicates.h"
#include "tally/tally.h"

/* What one resample gives for one point: the two ends of each interval. */
constexpr size_t CL_POINT_STATISTICS = sizeof(cutline_point_intervals) / sizeof(double);

/* `unseen` are the errors that the resample gains, and then the right calls. */
void cl_estimate_point(const cl_tally *resample, const cl_shift unseen[2], cutline_target target,
                       const cutline_options *options, double values[CL_POINT_STATISTICS]);

/* From the statistics that start at `first`. */
cutline_point_intervals cl_point_intervals(const cl_replicates *replicates, size_t first,
                                           double confidence, const cutline_point *estimate);
