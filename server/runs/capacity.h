/* Keeps a run small enough for one request to read. */
#pragma once

#include "server/runs/label_check.h"

/* Refuses a weight so large that some run's weights could add up to more than can be evaluated. */
bool weights_are_storable(context *ctx, const table *batch);

/* The census must include the batch. */
bool run_is_readable(connection *db, const arrival *added, uint64_t memory_budget);
