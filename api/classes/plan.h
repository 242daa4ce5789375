/* Decides what a table's labels mean: the task, the classes, and the class of each column. */
#pragma once

#include "api/options.h"

typedef struct class_plan {
    cutline_task task;
    label_set classes; /* in the order of the report, unless the task is binary */
    label pair[2]; /* binary: negative, then positive; no text for a negative with no one name */
    cutline_transform transform; /* what is left for the library to apply */
    bool zero_assumed;           /* a score column went to a class 0 that no row has */
    bool column_unused; /* of two score columns, one was left that is not the other's complement */
} class_plan;

/* Fills the all-zero `plan`, and recodes `batch` to match it. When `comparing`, the score columns
 * are models, and stay as they are. Free plan->classes, after a failure too. */
[[nodiscard]] bool plan_classes(context *ctx, table *batch, const options *chosen, bool comparing,
                                class_plan *plan);
