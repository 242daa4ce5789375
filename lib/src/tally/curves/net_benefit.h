/* Decision curve analysis (Vickers and Elkin, 2006), for scores that are probabilities. */
#pragma once

#include "tally/tally.h"

[[nodiscard]] bool cl_net_benefit_curve(cl_job *job, const cl_tally *tally, size_t max_points,
                                        cutline_net_benefit *curve);
