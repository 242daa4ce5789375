/* Keeps rows that have only a label and a prediction as a count of each pair, so that a batch of
 * masks takes bytes, however many pixels it has. */
#pragma once

#include "api/table/table.h"

/* Whether the table has one label and one prediction a row, and no counts but those of condensing.
 */
bool table_is_condensable(const table *batch);

/* Gives the table its `repeats`, and the same numbers as its counts. It leaves alone one that is
 * not condensable or would not shrink. */
[[nodiscard]] bool table_condense(context *ctx, table *batch);
