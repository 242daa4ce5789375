/* What the reports of all tasks share: the settings, and the first and last steps. */
#pragma once

#include "base/parts.h"
#include "base/warnings.h"
#include "tally/ranking.h"

constexpr double CL_USUAL_CONFIDENCE = 0.95;

/* Where `metrics` come from. */
typedef enum cl_decision_rule : uint8_t {
    CL_AT_THRESHOLD,
    CL_AT_FITTED_THRESHOLD, /* least cost on the whole batch */
    CL_AS_PREDICTED         /* the predictions or, for multiclass data without them, the arg-max */
} cl_decision_rule;

typedef struct cl_settings {
    cutline_options options; /* with `threshold` and `confidence` defaulted, and `parts` settled */
    cutline_warnings wanted_warnings;
    cl_decision_rule decision;
    cl_score_format format;
    bool probabilities;          /* or their log-odds, in the whole batch */
    bool unlabelled_rows;        /* some rows of one label each may lack it */
    double z;                    /* for `confidence` */
    const cutline_report *whole; /* in a group, the report of all rows */
    /* In a resample, what spares it from sorting; else nullptr. The first is by class. */
    const cl_ranking *rankings, *micro_ranking;
} cl_settings;

static inline bool cl_wants_intervals(const cl_settings *settings)
{
    return settings->options.parts & CL_INTERVAL_PARTS;
}

/* False where counting the rows gives all that is wanted, to the last bit. */
bool cl_needs_tally(const cl_settings *settings, const cutline_data *data);

/* A report in which nothing is defined yet, with room for its classes. */
cutline_class *cl_start_report(cl_job *job, const cl_settings *settings, const cutline_data *data,
                               cutline_report *report);

/* Clears the metrics and warnings that were found only on the way to other parts. */
void cl_drop_unwanted(const cl_settings *settings, cutline_class *classes, cutline_report *report);

/* A copy in which each row is divided by its sum. */
const double *cl_normalized_confusion(cl_job *job, const double *counts, size_t size);

/* Sets the normalised matrix from the counts. */
bool cl_set_confusion_matrix(cl_job *job, const double *counts, cutline_report *report);
