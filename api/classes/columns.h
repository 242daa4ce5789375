/* Matches the columns of scores, and of rows of labels, to the classes. */
#pragma once

#include "api/classes/resolver.h"

/* Takes the classes from the names of the label columns, else of the score columns, else 0 up. */
[[nodiscard]] bool name_label_columns(const resolver *r);

/* Replaces the labels seen by the class of each score column. */
[[nodiscard]] bool infer_column_classes(resolver *r);

[[nodiscard]] bool has_a_column_per_class(const resolver *r, role where, size_t width);

/* Both put the columns of a matrix, one for each class, in the order of the classes. */
[[nodiscard]] bool arrange_columns(resolver *r, role where);
[[nodiscard]] bool arrange_scores(resolver *r);
