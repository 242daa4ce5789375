/* Finishes a column of times. */
#pragma once

#include "api/input/columns/column.h"

/* Once the options are known: makes the cells instants, or refuses what has two readings. */
[[nodiscard]] bool column_settle_times(const column *self);
