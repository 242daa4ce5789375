/* The steps from checked rows to a report, and the settings that they share. */
#pragma once

#include "tally/tally.h"

#define CL_WARNING(name) ((cutline_warnings)1 << CUTLINE_WARN_##name)
#define CL_USUAL_CONFIDENCE 0.95

/* Where `metrics` come from. */
typedef enum cl_calls_rule {
    CL_AT_THRESHOLD,
    CL_AT_FITTED_THRESHOLD, /* least cost on the whole batch */
    CL_AS_PREDICTED         /* the predictions or, for multiclass data without them, the arg-max */
} cl_calls_rule;

typedef struct cl_settings {
    cutline_options options; /* with `threshold` and `confidence` defaulted */
    cl_calls_rule calls;
    bool probabilities;          /* every score of the whole batch lies in [0, 1] */
    double z;                    /* for `confidence` */
    const cutline_report *whole; /* in a group, the report of all rows */
} cl_settings;

static inline bool cl_wants_intervals(const cl_settings *settings)
{
    return !isnan(settings->options.confidence);
}

/* Checks the options and the rows, transforms the scores in `data`, and settles the defaults.
 * Invalid input fails the job and fills `error`. */
bool cl_prepare(cl_arena *arena, cutline_data *data, const cutline_options *options,
                cl_settings *settings, cutline_error *error);

/* Ends a job, or the failure to start one where `job` is NULL. If the job failed, it frees *result,
 * sets that to NULL and completes `error`, which may be NULL. */
cutline_status cl_finish(cl_job *job, void **result, cutline_error *error);

/* A report in which nothing is defined yet, with room for its classes. */
cutline_class *cl_start_report(cl_job *job, const cl_settings *settings, const cutline_data *data,
                               cutline_report *report);

/* Sets the normalised matrix from the counts. */
bool cl_set_confusion(cl_job *job, const double *counts, cutline_report *report);

/* Each fills a whole report but for its groups. `tally` is NULL for predictions alone. */
bool cl_report_binary(cl_job *job, const cl_settings *settings, const cutline_data *data,
                      cl_tally *tally, cutline_report *report);
bool cl_report_multiclass(cl_job *job, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report);
bool cl_report_multilabel(cl_job *job, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report);
bool cl_report(cl_job *job, const cl_settings *settings, const cutline_data *data,
               cutline_report *report);

bool cl_add_groups(cl_job *job, const cl_settings *settings, const cutline_data *data,
                   cutline_report *report);
