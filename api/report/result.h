/* The library's reports on one request, with the names that writers need. */
#pragma once

#include "api/options/options.h"
#include "api/report/tested_list.h"
#include "api/report/verdict.h"

constexpr size_t MOST_CLASSES_WITH_CURVES = 100;

/* One of a report's worst rows, as it was sent. A label's `text` is NULL where nothing names it. */
typedef struct named_row {
    cutline_worst_row found;
    size_t row;
    label id, label, scored_class, prediction;
} named_row;

/* The table and options that it was made from must outlive it. */
typedef struct evaluation {
    const table *batch; /* for names and row counts only: the values may be gone */
    const options *options;
    cutline_task task;
    const struct resolved_classes *resolved;
    bool partly_labelled;
    cutline_options settings; /* as the library got them */
    struct selection *fields; /* NULL for the usual report */

    size_t report_count; /* above 1 in a comparison */
    const cutline_report *reports;
    const cutline_comparison *comparison; /* NULL unless comparing */
    char *const *model_names;             /* one per report; NULL unless comparing */

    /* One per class of the report; binary: negative, then positive. `text` is NULL for a binary
     * class that no row and no option names. */
    const label *class_labels;
    size_t class_count;
    const label *group_labels; /* one per group of the report; crossed values are joined */
    const label *group_values; /* `group_columns` for each group */
    size_t group_columns;
    const cutline_group_summary *group_summaries; /* one per report that has groups */

    named_row *worst; /* of one report after another */
    verdict verdict;
    tested_list tested;          /* by the option `test` */
    tested_list assured_changes; /* those that `require` bounds under `assurance` */

    /* With `step`, this stands in for the reports, and only `batch` and `options` are set too. */
    const struct time_series *series;

    size_t batches; /* how many a stored run's report covers; else 0 */

    bool zero_assumed;  /* a score column went to a class 0 that no row has */
    bool column_unused; /* of two score columns, one was left that is not the other's complement */
    const char *const *group_case_variants; /* two that differ only in letter case, or NULLs */

    struct evaluation_storage *storage;
} evaluation;

static inline bool report_warns(const cutline_report *report, cutline_warning which)
{
    return report->warnings >> which & 1;
}

static inline bool has_fitted_threshold(const cutline_report *report)
{
    return report_warns(report, CUTLINE_WARN_THRESHOLD_FITTED);
}

/* Never NULL, even for a binary class that nothing names. */
static inline const char *class_name(const evaluation *result, size_t index)
{
    const char *name = result->class_labels[index].text;
    return name ? name : "(negative)";
}
