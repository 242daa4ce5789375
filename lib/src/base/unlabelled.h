/* Rows of which some labels are CUTLINE_NO_LABEL, and two ways to read those of one label each. */
#pragma once

#include "base/job.h"

bool cl_lacks_labels(const cutline_data *data);

/* Gives those rows the label 0 and the count 0, so that they are absent and the rest stay put. */
[[nodiscard]] bool cl_hide_unlabelled(cl_arena *arena, cutline_data *data);

/* Keeps every row, and makes those positive that have this label. */
[[nodiscard]] bool cl_mark_label(cl_arena *arena, cutline_label marked, cutline_data *data);
