/* Two ways to read rows of one label each, of which some are CUTLINE_NO_LABEL. */
#pragma once

#include "base/job.h"

/* Gives those rows the label 0 and the count 0, so that they are absent and the rest stay put. */
[[nodiscard]] bool cl_hide_unlabelled(cl_arena *arena, cutline_data *data);

/* Keeps every row, and makes those positive that have this label. */
[[nodiscard]] bool cl_mark_label(cl_arena *arena, cutline_label marked, cutline_data *data);
