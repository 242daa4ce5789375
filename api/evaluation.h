/* From a table and options to the library's reports, with the names that writers need. */
#pragma once

#include "api/options.h"
#include "api/table.h"

enum { MOST_CLASSES_WITH_CURVES = 100 };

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

    bool class_curves;  /* false where the classes are too many for curves of their own */
    bool zero_assumed;  /* a score column went to a class 0 that no row has */
    bool column_unused; /* of two score columns, one was left that is not the other's complement */
    const char *twin_groups[2]; /* two that differ only in letter case, or NULLs */

    struct evaluation_storage *storage;
} evaluation;

/* Both may recode and free the values in `batch`. On failure nothing is left to free. */
bool evaluation_run(context *ctx, table *batch, const options *chosen, evaluation *result);
bool evaluation_compare(context *ctx, table *batch, const options *chosen, evaluation *result);

/* An all-zero evaluation is allowed. */
void evaluation_free(context *ctx, evaluation *result);

/* About how many numbers a report holds, curves aside. */
double report_table_values(cutline_task task, size_t classes, size_t groups);

/* Never NULL, even for a binary class that nothing names. */
const char *class_name(const evaluation *result, size_t index);

/* X(name, code): the warnings that are added to the library's. */
#define EVALUATION_WARNINGS(X)                                                                     \
    X(NO_SCORES, "no_scores")                                                                      \
    X(ZERO_ASSUMED, "class_zero_assumed")                                                          \
    X(COLUMN_UNUSED, "score_column_unused")                                                        \
    X(ALIKE_AT_RECOMMENDED, "all_alike_at_recommended")                                            \
    X(NO_CLASS_CURVES, "no_class_curves")                                                          \
    X(TWIN_GROUPS, "groups_differ_in_case")

/* The message may hold users' text, and lasts for the call. */
typedef void warning_visitor(void *argument, const char *code, const char *message);

/* Visits the warnings of `report`, which is one of the reports or of their groups, and those of
 * its classes, which name the class. */
void evaluation_each_warning(const evaluation *result, const cutline_report *report,
                             warning_visitor *visit, void *argument);
void evaluation_each_pair_warning(const cutline_pair *pair, warning_visitor *visit, void *argument);

/* Visits every warning once. `owner` names the model, pair or group that it is about, or is NULL.
 */
typedef void owned_warning_visitor(void *argument, const char *owner, const char *code,
                                   const char *message);
void evaluation_all_warnings(const evaluation *result, owned_warning_visitor *visit,
                             void *argument);
