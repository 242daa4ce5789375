#include "api/report/fields/schema.h"

#include "api/report/fields/band_fields.h"
#include "api/report/fields/curve_fields.h"
#include "api/report/fields/drift_fields.h"
#include "api/report/fields/interval_fields.h"
#include "api/report/fields/point_fields.h"
#include "api/report/fields/row.h"
#include "api/report/fields/summary_fields.h"
#include "api/report/fields/test_fields.h"
#include "api/report/fields/verdict_fields.h"
#include "api/report/fields/worst_fields.h"

#include <math.h>

/* ---- Where values are, when they are not plain members --------------------------------------- */

static void find_task(cursor *at)
{
    at->value = option_describe(OPTION_TASK)->choices[at->report->task];
}

static void find_positive(cursor *at)
{
    at->value = &at->result->class_labels[1];
}

static void find_recommendation(cursor *at)
{
    if (!((const cutline_recommendation *)at->value)->found)
        at->value = nullptr;
}

/* A report has none of its own where only its classes' were asked for. */
static void find_intervals(cursor *at)
{
    static const cutline_intervals unread;
    at->value = at->report->intervals ? at->report->intervals : &unread;
}

static void find_report(cursor *at)
{
    at->value = at->report;
}

static void find_targets(cursor *at)
{
    at->value = *(const cutline_target_point *const *)at->value;
    at->length = at->value ? at->result->settings.at_count : 0;
}

static void find_classes(cursor *at)
{
    at->length = at->report->class_count;
}

static void find_class(cursor *at)
{
    at->value = &at->report->classes[at->index];
}

static void find_class_label(cursor *at)
{
    at->value = &at->result->class_labels[at->index];
}

/* An array that the report points to, with an item or a row for each class. */
static void find_by_class(cursor *at)
{
    find_pointee(at);
    find_classes(at);
}

static void find_matrix_row(cursor *at)
{
    at->value = (const double *)at->value + at->index * at->length;
}

static void find_class_point(cursor *at)
{
    const cutline_point *point = (const cutline_point *)at->value + at->index;
    at->value = isnan(point->threshold) ? nullptr : point;
}

static void find_binary_point(cursor *at)
{
    const cutline_point *point = at->report->at_recommended;
    at->value = !point || isnan(point->threshold) ? nullptr : point;
}

static void find_groups(cursor *at)
{
    at->length = at->report->group_count;
}

static void find_group(cursor *at)
{
    at->value = at->report = &at->report->groups[at->index];
}

static void find_group_label(cursor *at)
{
    at->value = &at->result->group_labels[at->index];
}

static void find_group_values(cursor *at)
{
    at->length = at->result->group_columns;
    at->value = &at->result->group_values[at->index * at->length];
}

static void find_group_value(cursor *at)
{
    at->value = (const label *)at->value + at->index;
}

static void find_rows_dropped(cursor *at)
{
    at->value = &at->result->batch->rows_dropped;
}

static void find_rows_ignored(cursor *at)
{
    at->value = &at->result->batch->rows_ignored;
}

static void find_batches(cursor *at)
{
    at->value = &at->result->batches;
}

static void find_table(cursor *at)
{
    at->value = at->result->batch;
}

static void find_models(cursor *at)
{
    at->length = at->result->report_count;
}

static void find_model(cursor *at)
{
    at->value = at->report = &at->result->reports[at->index];
}

static void find_model_name(cursor *at)
{
    at->value = at->result->model_names[at->index];
}

static void find_pairs(cursor *at)
{
    at->length = at->result->comparison->pair_count;
}

static void find_pair(cursor *at)
{
    at->value = &at->result->comparison->pairs[at->index];
    at->report = nullptr;
}

static void find_paired_name(cursor *at)
{
    at->value = at->result->model_names[*(const size_t *)at->value];
}

/* ---- The tables, from the leaves up ---------------------------------------------------------- */

// clang-format off
#define WARNINGS {NAME(warnings), .kind = FIELD_WARNINGS, .always = true}

#define HOLDER cutline_calibration_fit
static const field calibration_fields[] = {
    VALUE(slope), VALUE(intercept), VALUE(miscalibration, LESS), VALUE(discrimination, MORE),
    VALUE(uncertainty), {}};
#undef HOLDER

#define SEPARATION(member, when, ...)                                                              \
    VALUE_AT(member, separation.member, .needs = (when), .usual = IF_NAMED,                        \
             .parts = PART(SEPARATION), __VA_ARGS__)

/* What a binary report has for its positive class, and any other for each class. */
#define ADVICE_FIELDS(when)                                                                        \
    SEPARATION(ks, when, MORE), SEPARATION(gini, when, MORE), SEPARATION(eer, when, LESS),         \
    SEPARATION(partial_auroc, when, MORE),                                                         \
    OBJECT_AT(calibration, calibration, calibration_fields, .needs = (when), .usual = IF_NAMED,    \
              .parts = PART(CALIBRATION)),                                                         \
    LIST(points, find_targets, &target_entry,                                                      \
         .offset = offsetof(HOLDER, points), .needs = (when) | IF_AT, .always = true,              \
         .parts = PART(POINTS)),                                                                   \
    OBJECT_AT(recommended, recommended, recommendation_fields, .find = find_recommendation,        \
              .needs = (when), .parts = PART(RECOMMENDED)),                                        \
    OBJECT_AT(cases_needed, recommended, cases_needed_fields, .needs = (when) | IF_ASSURANCE,      \
              .parts = PART(RECOMMENDED)),                                                         \
    OBJECT_AT(bands, bands, bands_fields, .find = find_pointee, .needs = (when) | IF_REVIEW,       \
              .parts = PART(BANDS)),                                                               \
    OBJECT_AT(by_expected_cost, by_expected_cost, point_fields + 1, .find = find_pointee,          \
              .needs = (when), .usual = IF_PRICED | IF_SCORED, .parts = PART(BY_EXPECTED_COST))
#define DRIFT(fields, when)                                                                        \
    OBJECT_AT(drift, drift, fields, .find = find_pointee, .needs = (when) | IF_REFERENCE)
#define METRIC(member, ...) VALUE_AT(member, metrics.member, .parts = PART(METRICS), __VA_ARGS__)

#define HOLDER cutline_class
static const field class_fields[] = {
    FOUND(label, FIELD_LABEL, find_class_label, .always = true),
    VALUE(support, AMOUNT),
    METRIC(threshold, EXACT, .needs = IF_MULTILABEL),
    METRIC(tp, AMOUNT, MORE, .needs = IF_MANY_CLASSES),
    METRIC(fp, AMOUNT, LESS, .needs = IF_MANY_CLASSES),
    METRIC(fn, AMOUNT, LESS, .needs = IF_MANY_CLASSES),
    METRIC(tn, AMOUNT, MORE, .needs = IF_MANY_CLASSES),
    METRIC(cost, AMOUNT, LESS, .needs = IF_MANY_CLASSES),
    METRIC(precision, MORE),
    METRIC(recall, MORE),
    METRIC(specificity, MORE),
    METRIC(f1, MORE),
    METRIC(f_beta, MORE),
    METRIC(iou, MORE),
    VALUE(auroc, MORE, .parts = PART(AREAS)),
    VALUE(auprc, MORE, .parts = PART(AREAS)),
    ADVICE_FIELDS(IF_MANY_CLASSES),
    DRIFT(drift_fields, IF_MANY_CLASSES),
    OBJECT_AT(curves, curves, curves_fields, .needs = IF_MANY_CLASSES | IF_CURVES,
              .usual = IF_SCORED | IF_CLASS_CURVES),
    {}};
#undef HOLDER

#define HOLDER cutline_average
#define AVERAGE_FIELDS(areas)                                                                      \
    VALUE(precision, MORE, .parts = PART(METRICS)),                                                \
    VALUE(recall, MORE, .parts = PART(METRICS)),                                                   \
    VALUE(f1, MORE, .parts = PART(METRICS)),                                                       \
    VALUE(f_beta, MORE, .parts = PART(METRICS)),                                                   \
    VALUE(iou, MORE, .parts = PART(METRICS)),                                                      \
    VALUE(auroc, MORE, .needs = IF_MANY_CLASSES, .parts = PART(areas)),                            \
    VALUE(auprc, MORE, .needs = IF_MANY_CLASSES, .parts = PART(areas))
#define AVERAGE_CURVES(part)                                                                       \
    OBJECT(curves, average_curves_fields, .needs = IF_MANY_CLASSES | IF_CURVES, .usual = IF_SCORED, \
           .parts = PART(part))
static const field macro_fields[] = {AVERAGE_FIELDS(AREAS), AVERAGE_CURVES(MACRO_CURVES), {}};
static const field micro_fields[] = {AVERAGE_FIELDS(MICRO_AREAS), AVERAGE_CURVES(MICRO_AREAS), {}};
static const field weighted_fields[] = {AVERAGE_FIELDS(AREAS), {}};
#undef HOLDER

#define HOLDER table
#define ROLE_NAMES(ID, word, ...) NAMES(word, word.sources, .optional = true),
static const field column_fields[] = {ROLES(ROLE_NAMES) NAMES(ignored, ignored), {}};
#undef HOLDER

#define HOLDER cutline_report
const field overall_metric_fields[] = {
    METRIC(accuracy, MORE, .heading = "Accuracy"),
    METRIC(cost, AMOUNT, LESS, .needs = IF_COST_MATRIX),
    METRIC(error_rate, LESS),
    VALUE(top_k_accuracy, MORE, .needs = IF_TOP_K, .parts = PART(METRICS), .heading = "Top-k accuracy"),
    METRIC(balanced_accuracy, MORE, .needs = IF_MULTICLASS, .heading = "Balanced accuracy"),
    METRIC(mcc, MORE, .needs = IF_MULTICLASS, .heading = "MCC"),
    METRIC(kappa, MORE, .needs = IF_MULTICLASS, .heading = "Kappa"),
    VALUE(kappa_quadratic, MORE, .needs = IF_MULTICLASS, .usual = IF_NAMED, .parts = PART(KAPPA_QUADRATIC)),
    VALUE(hamming_loss, LESS, .needs = IF_MULTILABEL, .parts = PART(METRICS), .heading = "Hamming loss"),
    VALUE(jaccard, MORE, .needs = IF_MULTILABEL, .parts = PART(METRICS), .heading = "Jaccard"),
    {}};

#define MATRIX(word, member)                                                                       \
    LIST(word, find_by_class, ITEM_OF(FIELD_NUMBERS, find_matrix_row), .offset = offsetof(HOLDER, member))
static const field confusion_fields[] = {
    LIST(classes, find_classes, ITEM_OF(FIELD_LABEL, find_class_label)),
    MATRIX(counts, confusion),
    MATRIX(normalized, confusion_normalized),
    {}};

static const field decided_confusion_fields[] = {
    LIST(classes, find_classes, ITEM_OF(FIELD_LABEL, find_class_label)),
    MATRIX(counts, expected_cost_confusion),
    MATRIX(normalized, expected_cost_confusion_normalized),
    {}};
#undef HOLDER

#define HOLDER cutline_point
static const field decided_classes_fields[] = {
    VALUE(cost, AMOUNT, LESS),
    VALUE(accuracy, MORE),
    VALUE(error_rate, LESS),
    OBJECT(confusion_matrix, decided_confusion_fields, .find = find_report),
    {}};
#undef HOLDER

#define HOLDER cutline_report
static const field averages_fields[] = {
    OBJECT_AT(macro, macro, macro_fields),
    OBJECT_AT(micro, micro, micro_fields),
    OBJECT_AT(weighted, weighted, weighted_fields),
    {}};

#define SIZE_FIELDS                                                                                \
    FOUND(task, FIELD_TEXT, find_task), VALUE(rows, AMOUNT),                                       \
    VALUE(rows_unlabelled, AMOUNT, .usual = IF_UNLABELLED)

/* What every report holds, be it of a batch, a model or a group. */
#define RESULT_FIELDS                                                                              \
    FOUND(positive, FIELD_LABEL, find_positive, .needs = IF_BINARY),                               \
    VALUE(positives, AMOUNT, .needs = IF_BINARY),                                                  \
    VALUE(negatives, AMOUNT, .needs = IF_BINARY),                                                  \
    VALUE(prevalence, .needs = IF_BINARY),                                                         \
    VALUE(auroc, MORE, .parts = PART(AREAS), .heading = "AUROC"),                                  \
    VALUE(auprc, MORE, .parts = PART(AREAS), .heading = "AUPRC"),                                  \
    VALUE(auprc_trapezoid, MORE, .needs = IF_BINARY, .parts = PART(AREAS)),                        \
    VALUE(auroc_ovo, MORE, .needs = IF_MULTICLASS, .parts = PART(HAND_TILL),                       \
          .heading = "One-vs-one AUROC"),                                                          \
    VALUE(log_loss, LESS, .parts = PART(LOSSES), .heading = "Log loss"),                           \
    VALUE(brier, LESS, .parts = PART(LOSSES), .heading = "Brier score"),                           \
    VALUE(ece, LESS, .needs = IF_BINARY, .parts = PART(LOSSES), .heading = "Calibration error",    \
          .detail = true),                                                                         \
    VALUE(ece, LESS, .needs = IF_MULTICLASS, .usual = IF_NAMED, .parts = PART(TOP_LABEL)),         \
    OBJECT_AT(metrics, metrics, binary_metric_fields, .needs = IF_BINARY, .parts = PART(METRICS)), \
    OBJECT(metrics, overall_metric_fields, .needs = IF_MANY_CLASSES),                              \
    ADVICE_FIELDS(IF_BINARY),                                                                      \
    OBJECT_AT(by_expected_cost, by_expected_cost, decided_classes_fields, .find = find_pointee,    \
              .needs = IF_MULTICLASS | IF_COST_MATRIX, .usual = IF_SCORED,                         \
              .parts = PART(BY_EXPECTED_COST)),                                                    \
    DRIFT(drift_fields, IF_BINARY), DRIFT(distance_fields, IF_MANY_CLASSES),                       \
    VALUE(confidence, .needs = IF_INTERVALS),                                                      \
    OBJECT(intervals, intervals_fields, .find = find_intervals, .needs = IF_INTERVALS), \
    OBJECT(confusion_matrix, confusion_fields, .needs = IF_ONE_CLASS_A_ROW, .parts = PART(METRICS)), \
    LIST(classes, find_classes, ENTRY(find_class, class_fields), .parts = PART(CLASSES)),          \
    OBJECT(averages, averages_fields),                                                             \
    OBJECT_AT(curves, curves, curves_fields, .needs = IF_BINARY | IF_CURVES, .usual = IF_SCORED),  \
    WARNINGS

static const field group_fields[] = {
    FOUND(group, FIELD_LABEL, find_group_label, .needs = IF_UNCROSSED, .always = true),
    LIST(group, find_group_values, ITEM_OF(FIELD_LABEL, find_group_value), .needs = IF_CROSSED,
         .always = true),
    SIZE_FIELDS,
    OBJECT(at_recommended, point_fields, .find = find_binary_point, .needs = IF_BINARY,
           .parts = PART(AT_RECOMMENDED)),
    LIST(at_recommended, find_by_class, ENTRY(find_class_point, point_fields),
         .offset = offsetof(HOLDER, at_recommended), .needs = IF_MANY_CLASSES,
         .parts = PART(AT_RECOMMENDED)),
    RESULT_FIELDS,
    {}};

/* Only a model has a name, so a batch's report starts at the second member. */
const field report_fields[] = {
    FOUND(name, FIELD_TEXT, find_model_name, .always = true),
    VERDICT_FIELDS(IF_ONE_MODEL),
    SIZE_FIELDS,
    FOUND(rows_dropped, FIELD_COUNT, find_rows_dropped, AMOUNT, .usual = IF_DROPPING),
    FOUND(rows_ignored, FIELD_COUNT, find_rows_ignored, AMOUNT, .usual = IF_IGNORING),
    FOUND(batches, FIELD_COUNT, find_batches, AMOUNT, .usual = IF_STORED),
    OBJECT(columns, column_fields, .find = find_table),
    RESULT_FIELDS,
    LIST(worst, find_worst_rows, &worst_row_item, .needs = IF_WORST, .always = true,
         .parts = PART(WORST)),
    OBJECT(group_summary, group_summary_fields, .find = find_group_summary, .needs = IF_GROUPS,
           .parts = PART(GROUPS)),
    LIST(groups, find_groups, ENTRY(find_group, group_fields), .needs = IF_GROUPS,
         .parts = PART(GROUPS)),
    {}};
#undef HOLDER

#define HOLDER cutline_pair
static const field pair_fields[] = {
    FOUND(a, FIELD_TEXT, find_paired_name, .offset = offsetof(HOLDER, a), .always = true),
    FOUND(b, FIELD_TEXT, find_paired_name, .offset = offsetof(HOLDER, b), .always = true),
    VALUE(auroc_difference, .parts = PART(AREAS)),
    VALUE(interval, .parts = PART(AREAS) | PART(INTERVALS)),
    VALUE(z, .parts = PART(AREAS) | PART(INTERVALS)),
    VALUE(p_value, .parts = PART(AREAS) | PART(INTERVALS)),
    VALUE(accuracy_difference, .parts = PART(METRICS)),
    VALUE(mcnemar_p_value, .parts = PART(METRICS)),
    VALUE(cost_difference, AMOUNT, .parts = PART(RECOMMENDED)),
    LIST(tests, find_tests, &test_entry, .needs = IF_TESTED, .always = true),
    WARNINGS,
    {}};
#undef HOLDER

#define HOLDER cutline_comparison
static const field comparison_fields[] = {
    VERDICT_FIELDS(IF_COMPARING),
    VALUE(confidence),
    LIST(pairs, find_pairs, ENTRY(find_pair, pair_fields)),
    LIST(models, find_models, ENTRY(find_model, report_fields)),
    {}};
#undef HOLDER
// clang-format on

const field *schema_root(bool comparing)
{
    static const field report = {.kind = FIELD_OBJECT, .members = report_fields + 1};
    static const field comparison = {.kind = FIELD_OBJECT, .members = comparison_fields};
    return comparing ? &comparison : &report;
}
