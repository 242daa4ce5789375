#include "api/report/fields/interval_fields.h"

#include "api/report/fields/row.h"

#include <math.h>

static void find_classes(cursor *at)
{
    at->length = at->report->class_count;
}

static void find_class(cursor *at)
{
    at->value = at->report->classes[at->index].intervals;
}

static void find_points(cursor *at, const cutline_target_point *points)
{
    at->value = points;
    at->length = points ? at->result->settings.at_count : 0;
}

static void find_own_points(cursor *at)
{
    find_points(at, at->report->points);
}

static void find_class_points(cursor *at)
{
    find_points(at, at->report->classes[at->index].points);
}

static void find_point(cursor *at)
{
    at->value = ((const cutline_target_point *)at->value)[at->index].intervals;
}

/* The average that holds them is at the cursor. */
static void find_average(cursor *at)
{
    at->value = ((const cutline_average *)at->value)->intervals;
}

static void find_report(cursor *at)
{
    at->value = at->report;
}

// clang-format off
#define CLOSED_FORM(member, part, when, ...)                                                       \
    VALUE(member, .needs = (when), .parts = PART(part) | PART(INTERVALS), __VA_ARGS__)
#define RESAMPLED(member, part, when, ...)                                                         \
    VALUE(member, .needs = IF_BOOTSTRAP | (when), .parts = PART(part) | PART(BOOTSTRAP), __VA_ARGS__)
#define AVERAGED(member, part, when, ...)                                                          \
    VALUE(member, .needs = IF_BOOTSTRAP | (when),                                                  \
          .parts = PART(part) | PART(BOOTSTRAP) | PART(AVERAGE_INTERVALS), __VA_ARGS__)

#define HOLDER cutline_average_intervals
#define AVERAGE_FIELDS(areas)                                                                      \
    AVERAGED(precision, METRICS, 0, .usual = IF_UNFITTED),                                         \
    AVERAGED(recall, METRICS, 0, .usual = IF_UNFITTED),                                            \
    AVERAGED(f1, METRICS, 0, .usual = IF_UNFITTED),                                                \
    AVERAGED(f_beta, METRICS, 0, .usual = IF_UNFITTED),                                            \
    AVERAGED(auroc, areas, IF_MANY_CLASSES),                                                       \
    AVERAGED(auprc, areas, IF_MANY_CLASSES)
static const field mean_fields[] = {AVERAGE_FIELDS(AREAS), {}};
static const field micro_fields[] = {AVERAGE_FIELDS(MICRO_AREAS), {}};
#undef HOLDER

#define HOLDER cutline_report
static const field averages_fields[] = {
    OBJECT_AT(macro, macro, mean_fields, .find = find_average),
    OBJECT_AT(micro, micro, micro_fields, .find = find_average),
    OBJECT_AT(weighted, weighted, mean_fields, .find = find_average),
    {}};
#undef HOLDER

#define HOLDER cutline_point_intervals
#define RATE(member, ...) VALUE(member),
static const field point_interval_fields[] = {
    VALUE(threshold), VALUE(cost), CUTLINE_RATES(RATE) VALUE(f_beta), {}};
#undef HOLDER
#define OF_POINTS(finder, when)                                                                       \
    LIST(points, finder, ENTRY(find_point, point_interval_fields),                                 \
         .needs = IF_AT | IF_BOOTSTRAP | (when), .parts = PART(POINTS) | PART(BOOTSTRAP))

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
    OF_POINTS(find_class_points, IF_MANY_CLASSES),
    {}};

const field intervals_fields[] = {
    CLOSED_FORM(auroc, AREAS, IF_BINARY),
    CLOSED_FORM(auroc_delong, AREAS, IF_BINARY),
    RESAMPLED(auprc, AREAS, IF_BINARY),
    RESAMPLED(auprc_trapezoid, AREAS, IF_BINARY),
    AVERAGED(auroc, AREAS, IF_MANY_CLASSES),
    AVERAGED(auprc, AREAS, IF_MANY_CLASSES),
    OBJECT(metrics, metric_fields, .usual = IF_UNFITTED),
    OF_POINTS(find_own_points, IF_BINARY),
    LIST(classes, find_classes, ENTRY(find_class, class_fields), .parts = PART(CLASSES)),
    OBJECT(averages, averages_fields, .find = find_report, .needs = IF_BOOTSTRAP,
           .usual = IF_MANY_CLASSES),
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
