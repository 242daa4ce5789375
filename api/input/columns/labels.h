/* A column of classes or categories. Each cell is a code, and each spelling is decoded once. */
#pragma once

#include "api/input/columns/column.h"

/* A `spelling` is all the bytes that stand for `text` in the input, with any quotes. With
 * `by_value`, 3.10 is 3.1. */
[[nodiscard]] bool column_put_label(column *self, size_t cell, span spelling, span text,
                                    bool by_value);

/* Fills a cell if the spelling was seen before, which spares the caller decoding it. */
bool column_put_known(column *self, size_t cell, span spelling);

/* Whether the column's role may have `count` distinct labels. */
[[nodiscard]] bool column_allows_labels(const column *self, size_t row, size_t count);

/* Once the options are known: refuses a predicted fraction that is not a listed class. */
[[nodiscard]] bool column_check_fractions(const column *self);
