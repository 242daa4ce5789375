/* Matches the columns of scores, and of rows of labels, to the classes. */
#pragma once

#include "api/classes/planner.h"

/* Takes the classes from the names of the label columns, else of the score columns, else 0 up. */
[[nodiscard]] bool name_label_columns(const planner *p);

/* Replaces the labels seen by the class of each score column. */
[[nodiscard]] bool infer_column_classes(planner *p);

[[nodiscard]] bool has_a_column_per_class(const planner *p, role where, size_t width);

/* Both put the columns of a matrix, one for each class, in the order of the classes. */
[[nodiscard]] bool arrange_columns(planner *p, role where, void *cells, size_t cell_size);
[[nodiscard]] bool arrange_scores(planner *p);
