#include "tasks/many_classes/averages.h"

#include <stddef.h>

typedef enum undefined_rule : uint8_t { COUNTS_AS_ZERO, IS_LEFT_OUT } undefined_rule;

typedef struct means {
    double macro, weighted;
} means;

static means means_of(const cutline_report *report, size_t field_offset, undefined_rule undefined)
{
    double sum = 0, count = 0, weighted_sum = 0, support = 0;
    for (size_t k = 0; k < report->class_count; k++) {
        const cutline_class *entry = &report->classes[k];
        double value = *(const double *)((const char *)entry + field_offset);
        if (!cl_is_used(entry) || (isnan(value) && undefined == IS_LEFT_OUT))
            continue;
        value = isnan(value) ? 0 : value;
        sum += value;
        count++;
        weighted_sum += value * entry->support;
        support += entry->support;
    }
    return (means){cl_ratio(sum, count), cl_ratio(weighted_sum, support)};
}

#define AVERAGE(report, name, class_field, undefined)                                              \
    do {                                                                                           \
        means found = means_of(report, offsetof(cutline_class, class_field), undefined);           \
        (report)->macro.name = found.macro;                                                        \
        (report)->weighted.name = found.weighted;                                                  \
    } while (0)

void cl_average_rates(cutline_class *classes, const cutline_options *options,
                      cutline_report *report)
{
    cl_cells sum = {};
    for (size_t k = 0; k < report->class_count; k++) {
        cl_cells c = cl_cells_of(&classes[k].metrics);
        sum = cl_added(sum, c);
        if (c.tp + c.fp + c.fn == 0)
            classes[k].warnings = CL_WARNING(UNUSED_CLASS);
    }
    if (!CL_WANTS(options, METRICS))
        return;
    report->micro.precision = cl_precision(sum);
    report->micro.recall = cl_recall(sum);
    report->micro.f1 = cl_f_beta(sum, 1);
    report->micro.f_beta = cl_f_beta(sum, options->beta);
    report->micro.iou = cl_iou(sum);
    AVERAGE(report, iou, metrics.iou, COUNTS_AS_ZERO);
    AVERAGE(report, precision, metrics.precision, COUNTS_AS_ZERO);
    AVERAGE(report, recall, metrics.recall, COUNTS_AS_ZERO);
    AVERAGE(report, f1, metrics.f1, COUNTS_AS_ZERO);
    AVERAGE(report, f_beta, metrics.f_beta, COUNTS_AS_ZERO);
}

void cl_average_areas(cutline_report *report)
{
    AVERAGE(report, auroc, auroc, IS_LEFT_OUT);
    AVERAGE(report, auprc, auprc, IS_LEFT_OUT);
    report->auroc = report->macro.auroc;
    report->auprc = report->macro.auprc;
}
