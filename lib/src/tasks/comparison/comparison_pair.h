/* The tests of one model against another that have a closed form: DeLong's and McNemar's. */
#pragma once

#include "tasks/report.h"

/* One model of a comparison. */
typedef struct cl_model {
    cutline_data rows; /* the shared columns with its own, as cl_prepare leaves them */
    cl_settings settings;
    const cutline_report *report;
    const double *deviations; /* of each row's placement; nullptr without a binary AUROC */
    const bool *right;        /* for each row; nullptr where McNemar's test does not apply */
} cl_model;

/* Sets `right` from the calls behind the report's `metrics`. */
[[nodiscard]] bool cl_mark_right_rows(cl_arena *arena, cl_model *model);

/* Fills pairs that have only `a` and `b` yet. */
[[nodiscard]] bool cl_test_pairs(cl_job *job, const cl_model *models, cutline_pair *pairs,
                                 size_t count, double confidence);
