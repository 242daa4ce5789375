/* Reads text as the kind of cell that a column holds. */
#pragma once

#include "api/input/columns/column.h"

/* `spelling` is as for column_put_label. */
[[nodiscard]] bool column_put_text(column *self, size_t cell, span spelling, span text);

/* For a number or a boolean that the format marks as one. Unlike the text "3.10", the number 3.10
 * is the group 3.1. */
[[nodiscard]] bool column_put_literal(column *self, size_t cell, span literal);
