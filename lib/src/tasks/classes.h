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

/* Sets the accuracies and their intervals. Each array holds the wrong rows, then the right ones. */
bool cl_set_accuracy(cl_job *job, const cl_settings *settings, const cl_sums rows[2],
                     const cl_sums top_k[2], cutline_report *report);
