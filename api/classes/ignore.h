/* Rows whose label says that they are no cases: padding, or a void class. */
#pragma once

#include "api/classes/resolver.h"

bool label_is_ignored(const options *chosen, const label *value);

/* Returns how many of them lay between `from` and `to`. A stored run never reads the others. */
size_t remove_marked_rows(table *batch, const options *chosen, const bool *marks);

/* Removes the rows that `ignore_label` names, and counts them in the table's `rows_ignored`. */
[[nodiscard]] bool remove_ignored_rows(const resolver *r);

/* For recoded rows of labels: drops each that has `least` unknown cells or more. */
[[nodiscard]] bool remove_unknown_rows(const resolver *r, size_t least);

/* As find_used_labels for all models' predictions, but for rows that `chosen`, if not NULL,
 * ignores. The labels are single ones. */
[[nodiscard]] bool find_counted_predictions(context *ctx, const table *batch, const options *chosen,
                                            label *found, size_t *count);
