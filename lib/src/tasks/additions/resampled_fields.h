/* Bootstraps any fields of any task's report. A resample is the same rows with other counts, and
 * is evaluated by the code that evaluates the sample. */
#pragma once

#include "inference/replicates.h"
#include "tasks/report.h"

/* A model as cl_prepare leaves it. */
typedef struct cl_prepared {
    cutline_data rows;
    cl_settings settings;
} cl_prepared;

typedef struct cl_resampled_fields {
    cl_replicates replicates; /* of model m's field f at m x fields + f */
    double units;             /* Kish's number of the cases or clusters that were drawn from */
} cl_resampled_fields;

/* NaN where the report lacks the field's holder. */
double cl_field_value(const cutline_report *report, const cutline_field *field);

/* The models differ only in their scores and predictions, and all get the same resamples.
 * Of `options`, only `bootstrap` and `seed` are read. */
[[nodiscard]] bool cl_resample_fields(cl_arena *arena, const cutline_options *options,
                                      const cl_prepared *models, size_t model_count,
                                      const cutline_field *fields, size_t field_count,
                                      cl_resampled_fields *result);
