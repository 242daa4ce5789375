/* Softmax on the log-odds scale, where sure rows do not round to a tie. */
#pragma once

#include "base/job.h"

/* Points `data` at a copy of its scores in which each is ln(p / (1 - p)) for its softmax p. */
[[nodiscard]] bool cl_softmax_log_odds(cl_arena *arena, cutline_data *data);
