/* What a table's labels mean: the task, the classes, and what is left to do to the scores. */
#pragma once

#include "api/table/label.h"

typedef struct resolved_classes {
    cutline_task task;
    label_set classes; /* in the order of the report, unless the task is binary */
    label pair[2]; /* binary: negative, then positive; no text for a negative with no one name */
    cutline_transform transform; /* what is left for the library to apply */
    bool zero_assumed;           /* a score column went to a class 0 that no row has */
    bool column_unused; /* of two score columns, one was left that is not the other's complement */
    bool partly_labelled;   /* some codes are CUTLINE_NO_LABEL */
    size_t assumed_columns; /* the scores in a row, where no label tells their classes; else 0 */
} resolved_classes;
