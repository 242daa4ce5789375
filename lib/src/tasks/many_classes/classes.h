/* What multiclass and multilabel reports share: each class against the rest, and the averages. */
#pragma once

#include "base/rows.h"
#include "tally/confusion.h"
#include "tasks/report.h"

/* Fills `classes` and the report's averages. Multiclass data comes with its predictions and each
 * class's `confusions`, unless nothing needs them; multilabel data passes nullptr. */
bool cl_assess_classes(cl_job *job, const cl_settings *settings, const cutline_data *data,
                       const cl_confusion *confusions, cutline_class *classes,
                       cutline_report *report);

/* Which rows are right. */
typedef struct cl_outcomes {
    cl_sums sums[2];       /* of the wrong rows, then of the right ones */
    cutline_label *by_row; /* as for cl_clustered_wilson; nullptr without clusters */
} cl_outcomes;

/* Sets the accuracies and their intervals. */
bool cl_set_accuracy(cl_job *job, const cl_settings *settings, const cutline_data *data,
                     const cl_outcomes *whole_rows, const cl_outcomes *in_top,
                     cutline_report *report);
