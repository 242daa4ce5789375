/* Decides what a table's labels mean: the task, the classes, and the class of each column. */
#pragma once

#include "api/classes/resolved.h"
#include "api/options/options.h"

/* Fills the all-zero `resolved`, and recodes `batch` to match it. When `comparing`, the score
 * columns are models, and stay as they are. Free resolved->classes, after a failure too. */
[[nodiscard]] bool resolve_classes(context *ctx, table *batch, const options *chosen,
                                   bool comparing, resolved_classes *resolved);
