/* From a table and options to the library's reports. */
#pragma once

#include "api/report/result.h"

/* Both may recode and free the values in `batch`. On failure nothing is left to free. */
bool evaluation_run(context *ctx, table *batch, const options *chosen, evaluation *result);
bool evaluation_compare(context *ctx, table *batch, const options *chosen, evaluation *result);

/* An all-zero evaluation is allowed. */
void evaluation_free(context *ctx, evaluation *result);
