#include "api/report/interval_fields.h"

#include "api/report/row.h"

#include <math.h>

static void find_classes(cursor *at)
{
    at->length = at->report->class_count;
}

static void find_class(cursor *at)
{
    at->value = at->report->classes[at->index].intervals;
}

// clang-format off
#define CLOSED_FORM(member, part, when, ...)                                                       \
    VALUE(member, .needs = (when), .parts = PART(part) | PART(INTERVALS), __VA_ARGS__)
#define RESAMPLED(member, part, when, ...)                                                         \
    VALUE(member, .needs = IF_BOOTSTRAP | (when), .parts = PART(part) | PART(BOOTSTRAP), __VA_ARGS__)

#define HOLDER cutline_intervals
static const field metric_fields[] = {
    CLOSED_FORM(accuracy, METRICS, 0),
    CLOSED_FORM(error_rate, METRICS, 0),
    CLOSED_FORM(top_k_accuracy, METRICS, IF_TOP_K),
    CLOSED_FORM(precision, METRICS, IF_BINARY),
    CLOSED_FORM(recall, METRICS, IF_BINARY),
    CLOSED_FORM(specificity, METRICS, IF_BINARY),
    CLOSED_FORM(fpr, METRICS, IF_BINARY),
    CLOSED_FORM(fnr, METRICS, IF_BINARY),
    CLOSED_FORM(npv, METRICS, IF_BINARY),
    CLOSED_FORM(alert_rate, METRICS, IF_BINARY),
    RESAMPLED(f1, METRICS, IF_BINARY),
    RESAMPLED(f_beta, METRICS, IF_BINARY),
    {}};

static const field class_fields[] = {
    CLOSED_FORM(precision, METRICS, 0, .usual = IF_UNFITTED),
    CLOSED_FORM(recall, METRICS, 0, .usual = IF_UNFITTED),
    CLOSED_FORM(specificity, METRICS, 0, .usual = IF_UNFITTED),
    RESAMPLED(f1, METRICS, 0, .usual = IF_UNFITTED),
    RESAMPLED(f_beta, METRICS, 0, .usual = IF_UNFITTED),
    CLOSED_FORM(auroc, AREAS, 0),
    CLOSED_FORM(auroc_delong, AREAS, 0),
    RESAMPLED(auprc, AREAS, 0),
    {}};

const field intervals_fields[] = {
    CLOSED_FORM(auroc, AREAS, IF_BINARY),
    CLOSED_FORM(auroc_delong, AREAS, IF_BINARY),
    RESAMPLED(auprc, AREAS, IF_BINARY),
    RESAMPLED(auprc_trapezoid, AREAS, IF_BINARY),
    OBJECT(metrics, metric_fields, .usual = IF_UNFITTED),
    LIST(classes, find_classes, ENTRY(find_class, class_fields), .parts = PART(CLASSES)),
    {}};
#undef HOLDER
// clang-format on

cutline_interval interval_named(const cutline_intervals *intervals, const char *name)
{
    const field *found = intervals ? field_named(intervals_fields, name) : nullptr;
    if (intervals && !found)
        found = field_named(metric_fields, name);
    return found ? *(const cutline_interval *)((const char *)intervals + found->offset)
                 : (cutline_interval){NAN, NAN};
}
