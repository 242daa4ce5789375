/* A column of texts as a batch keeps it: each row's text and a zero, in the rows' order. A missing
 * one is empty. */
#pragma once

#include "api/table/table.h"

/* Gives the column's `texts` that form. */
[[nodiscard]] bool texts_put_in_row_order(context *ctx, table_column *column, size_t rows);

/* Takes the `bytes` that follow the column's texts as those of `rows` rows from `first` on. False
 * unless they hold just so many. */
[[nodiscard]] bool texts_take_rows(table_column *column, size_t first, size_t rows, size_t bytes);
