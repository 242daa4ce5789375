/* Keeps a run small enough for one request to read. */
#pragma once

#include "server/runs/label_check.h"

/* Refuses a weight so large that some run's weights could add up to more than can be evaluated. */
[[nodiscard]] bool weights_are_storable(context *ctx, const table *batch);

/* The label counts must include the batch. */
[[nodiscard]] bool run_is_readable(connection *db, const pending_batch *added,
                                   uint64_t memory_budget);
