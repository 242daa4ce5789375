/* From a table and options to the library's reports. */
#pragma once

#include "api/report/result.h"

/* Both may recode and free the values in `batch`. On failure nothing is left to free. */
bool evaluation_run(context *ctx, table *batch, const options *chosen, evaluation *result);
bool evaluation_compare(context *ctx, table *batch, const options *chosen, evaluation *result);

/* An all-zero evaluation is allowed. */
void evaluation_free(context *ctx, evaluation *result);

/* For a caller that evaluates parts of a table, such as the steps of a series. */

/* Resolves the classes, the groups and the settings, and makes no report. Free it in any case. */
[[nodiscard]] bool evaluation_prepare(context *ctx, table *batch, const options *chosen,
                                      evaluation *result);

/* Both take some rows of the table that was prepared. */
cutline_data evaluation_data(const evaluation *result, const table *batch);
cutline_estimate evaluation_estimate(const evaluation *result, const table *batch);

/* Turns a failure of the library into a problem. */
[[nodiscard]] bool library_succeeded(context *ctx, cutline_status status,
                                     const cutline_error *error);

/* As context_allows, for an amount that may be beyond any integer. */
[[nodiscard]] bool allows_product(context *ctx, limit which, double amount);
