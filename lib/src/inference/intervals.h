/* The intervals of one class against the rest: which method gives which. */
#pragma once

#include "tally/confusion.h"
#include "tally/decisions/recommend.h"

/* What the estimates were made from. */
typedef struct cl_sample {
    const cutline_data *rows;     /* binary */
    const cl_tally *tally;        /* nullptr where no wanted part ranks the scores */
    const cl_rule *rule;          /* of the recommendation */
    cl_confusion confusion;       /* of the metrics */
    double cutoff;                /* the least ranked score that they call positive, or NaN */
    cutline_target_point *points; /* one for each target; or nullptr */
    bool as_predicted; /* the confusion is that of the predictions, and not of a threshold */
    bool fitted;       /* its threshold was fitted to these rows, so no interval holds */
} cl_sample;

/* Intervals in the job's results, all undefined. */
[[nodiscard]] cutline_intervals *cl_new_intervals(cl_job *job);

/* Gives `entry` the intervals of the options' parts, and their warnings. `z` is that of the
 * options' confidence. `of_negatives` gets the negative class's, unless it is nullptr. */
[[nodiscard]] bool cl_add_intervals(cl_job *job, const cutline_options *options, double z,
                                    const cl_sample *sample, cutline_class *entry,
                                    const cutline_intervals **of_negatives);
