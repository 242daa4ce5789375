/* What a run must stay within for its parts to be evaluated together. Its size is no such thing:
 * the limits on a request apply to the rows that it reads. */
#pragma once

#include "server/runs/label_check.h"

/* Refuses a weight so large that some run's weights could add up to more than can be evaluated. */
[[nodiscard]] bool weights_are_storable(context *ctx, const table *batch);

/* The totals and the label counts must include the batch. */
[[nodiscard]] bool run_is_countable(connection *db, const pending_batch *added);
