/* Decides what a table's labels mean: the task, the classes, and the class of each column. */
#pragma once

#include "api/classes/resolved.h"
#include "api/options/options.h"

/* Fills the all-zero `resolved`, and recodes `batch` to match it. Free resolved->classes, after a
 * failure too. `predicted` is NULL but for a model in a comparison, where it has the classes that
 * any model predicts, and the rows to ignore are gone already. */
[[nodiscard]] bool resolve_classes(context *ctx, table *batch, const options *chosen,
                                   const label_set *predicted, resolved_classes *resolved);
