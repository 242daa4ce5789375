/* Hand and Till's (2001) multiclass AUROC is the mean, over ordered pairs of classes, of how well
 * the first one's score tells it from the second. */
#pragma once

#include "tally/confusion.h"
#include "tally/tally.h"

/* What makes all classes weigh alike. */
typedef struct cl_balance {
    const double
        *shares;    /* each row's, of its class; nullptr where the classes are alike as sent */
    size_t classes; /* those with rows */
} cl_balance;

[[nodiscard]] bool cl_balance_of(cl_arena *arena, const cutline_data *data,
                                 const cl_confusion *confusions, cl_balance *balance);

/* The sum of one class's AUROC against each other class. `rows` and `tally` are that class against
 * the rest, and `auroc` is theirs, or NaN if it has not been measured. */
[[nodiscard]] bool cl_auroc_against_each(cl_arena *scratch, const cutline_data *rows,
                                         const cl_tally *tally, double auroc, cl_balance balance,
                                         double *sum);
