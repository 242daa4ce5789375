/* A column of numbers: scores, weights, counts or costs. */
#pragma once

#include "api/input/columns/column.h"

[[nodiscard]] bool column_put_number(column *self, size_t cell, double value);

/* The text must be trimmed. */
[[nodiscard]] bool column_put_numeral(column *self, size_t cell, span text);

/* Refuses a number such as 45 among percentages, which may have lost its sign. */
[[nodiscard]] bool column_check_percentages(const column *self);

/* For a whole number beyond 2^53 in a role that is ranked. Returns false. */
bool column_refuse_large_whole(const column *self, size_t cell, span text);
