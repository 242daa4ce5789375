/* Hand and Till's (2001) multiclass AUROC is the mean, over ordered pairs of classes, of how well
 * the first one's score tells it from the second. */
#pragma once

#include "tally/tally.h"

/* The sum of one class's AUROC against each other class. `rows` and `tally` are that class against
 * the rest; `classes` has each row's true class. */
[[nodiscard]] bool cl_auroc_against_each(cl_arena *scratch, const cutline_data *rows,
                                         const cl_tally *tally, const cutline_label *classes,
                                         const double *inverse_support, size_t class_count,
                                         double *sum);
