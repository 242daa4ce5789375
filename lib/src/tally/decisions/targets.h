/* The operating points that the option `at` asks for. */
#pragma once

#include "tally/decisions/ledger.h"

/* CL_NO_CUT if no cut meets the target once its cells are shifted. */
size_t cl_cut_for(const cl_tally *tally, cutline_target target, cl_shift shift);

/* One point for each of the options' targets, among the job's results. */
[[nodiscard]] cutline_target_point *cl_target_points(cl_job *job, const cl_ledger *ledger,
                                                     const cutline_options *options);
