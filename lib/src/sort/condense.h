/* Rounded scores, votes and 16-bit floats take few distinct values. Counting their rows in a hash
 * table is several times faster than sorting them. */
#pragma once

#include "base/job.h"

/* Replaces binary `data` by a few rows with counts that stand for the same cases. Leaves it as it
 * is where that would not pay, and finds that out quickly. */
[[nodiscard]] bool cl_condense_rows(cl_arena *arena, cutline_data *data);
