/* A column of times. Its cells hold what the input wrote until all of them show what that means. */
#pragma once

#include "api/input/columns/column.h"

/* For a format that marks its values as such. */
[[nodiscard]] bool column_put_instant(column *self, size_t cell, instant when);

/* The text must be trimmed. */
[[nodiscard]] bool column_put_time_text(column *self, size_t cell, span text);

/* Once the options are known: makes the cells instants, or refuses what has two readings. */
[[nodiscard]] bool column_settle_times(const column *self);
