/* From a table and options to the library's reports, with the names that writers need. */
#ifndef API_EVALUATION_H
#define API_EVALUATION_H

#include "api/options.h"
#include "api/table.h"

/* The table and options that it was made from must outlive it. */
typedef struct evaluation {
    const table *batch; /* for names and row counts only: the values may be gone */
    const options *options;

    size_t report_count; /* above 1 in a comparison */
    const cutline_report *reports;
    const cutline_comparison *comparison; /* NULL unless comparing */
    char *const *model_names;             /* one per report; NULL unless comparing */

    /* One per class of the report; binary: negative, then positive. `text` is NULL for a binary
     * class that no row and no option names. */
    const label *class_labels;
    const label *group_labels; /* one per group of the report */

    size_t batches; /* how many a stored run's report covers; else 0 */

    struct evaluation_storage *storage;
} evaluation;

/* Both may recode and free the values in `batch`. On failure nothing is left to free. */
bool evaluation_run(context *ctx, table *batch, const options *chosen, evaluation *result);
bool evaluation_compare(context *ctx, table *batch, const options *chosen, evaluation *result);

/* An all-zero evaluation is allowed. */
void evaluation_free(context *ctx, evaluation *result);

/* Calls `visit` for each warning of `report`, which is one of the reports or of their groups, and
 * of its classes. The message names the class, holds users' text, and lasts for the call. */
void evaluation_each_warning(const evaluation *result, const cutline_report *report,
                             void (*visit)(void *argument, const char *code, const char *message),
                             void *argument);

#endif
