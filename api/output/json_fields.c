/* The tables of the report's fields. */
#include "api/output/json_fields.h"

#define IS_INTERVAL(member) _Generic((member), cutline_interval: true, double: false)
#define NAMED(name, member, when)                                                                  \
    {KEY_OF(name), offsetof(HOLDER, member), (when), IS_INTERVAL(((HOLDER *)nullptr)->member)}
#define FIELD(member, when) NAMED(#member, member, when)
#define METRIC(member, when) NAMED(#member, metrics.member, when)
#define END {{nullptr, 0}, 0, ALWAYS, false}

// clang-format off
#define HOLDER cutline_point
const field point_fields[] = {
    FIELD(threshold, ALWAYS),
    FIELD(tp, ALWAYS), FIELD(fp, ALWAYS), FIELD(fn, ALWAYS), FIELD(tn, ALWAYS),
    FIELD(cost, ALWAYS),
    FIELD(accuracy, ALWAYS), FIELD(error_rate, ALWAYS), FIELD(balanced_accuracy, ALWAYS),
    FIELD(precision, ALWAYS), FIELD(recall, ALWAYS), FIELD(specificity, ALWAYS),
    FIELD(fpr, ALWAYS), FIELD(fnr, ALWAYS), FIELD(npv, ALWAYS), FIELD(alert_rate, ALWAYS),
    FIELD(f1, ALWAYS), FIELD(f_beta, ALWAYS), FIELD(mcc, ALWAYS), FIELD(kappa, ALWAYS),
    END};
#undef HOLDER

#define HOLDER cutline_recommendation
const field recommendation_fields[] = {
    FIELD(cost_ratio, ALWAYS), FIELD(slope, ALWAYS), FIELD(cost_ratio_range, ALWAYS),
    FIELD(next_lower_score, ALWAYS),
    FIELD(holdout_cost, IF_BOOTSTRAP), FIELD(stability, IF_BOOTSTRAP),
    END};
#undef HOLDER

#define HOLDER cutline_report
const field report_fields[] = {
    FIELD(positives, IF_BINARY), FIELD(negatives, IF_BINARY), FIELD(prevalence, IF_BINARY),
    FIELD(auroc, ALWAYS), FIELD(auroc_ovo, IF_MULTICLASS),
    FIELD(auprc, ALWAYS), FIELD(auprc_trapezoid, IF_BINARY),
    FIELD(log_loss, ALWAYS), FIELD(brier, ALWAYS), FIELD(ece, IF_BINARY),
    END};

const field overall_metric_fields[] = {
    METRIC(accuracy, ALWAYS), METRIC(error_rate, ALWAYS),
    METRIC(balanced_accuracy, IF_MULTICLASS), METRIC(mcc, IF_MULTICLASS),
    METRIC(kappa, IF_MULTICLASS), FIELD(top_k_accuracy, IF_TOP_K),
    FIELD(hamming_loss, IF_MULTILABEL), FIELD(jaccard, IF_MULTILABEL),
    END};
#undef HOLDER

#define HOLDER cutline_class
const field class_fields[] = {
    FIELD(support, ALWAYS),
    METRIC(threshold, IF_MULTILABEL),
    METRIC(tp, IF_MANY_CLASSES), METRIC(fp, IF_MANY_CLASSES),
    METRIC(fn, IF_MANY_CLASSES), METRIC(tn, IF_MANY_CLASSES), METRIC(cost, IF_MANY_CLASSES),
    METRIC(precision, ALWAYS), METRIC(recall, ALWAYS), METRIC(specificity, ALWAYS),
    METRIC(f1, ALWAYS), METRIC(f_beta, ALWAYS),
    FIELD(auroc, ALWAYS), FIELD(auprc, ALWAYS),
    END};
#undef HOLDER

#define HOLDER cutline_average
const field average_fields[] = {
    FIELD(precision, ALWAYS), FIELD(recall, ALWAYS), FIELD(f1, ALWAYS), FIELD(f_beta, ALWAYS),
    FIELD(auroc, IF_MANY_CLASSES), FIELD(auprc, IF_MANY_CLASSES),
    END};
#undef HOLDER

#define HOLDER cutline_intervals
const field area_interval_fields[] = {
    FIELD(auroc, IF_BINARY),
    FIELD(auprc, IF_BINARY | IF_BOOTSTRAP), FIELD(auprc_trapezoid, IF_BINARY | IF_BOOTSTRAP),
    END};

const field metric_interval_fields[] = {
    FIELD(accuracy, ALWAYS), FIELD(error_rate, ALWAYS), FIELD(top_k_accuracy, IF_TOP_K),
    FIELD(precision, IF_BINARY), FIELD(recall, IF_BINARY), FIELD(specificity, IF_BINARY),
    FIELD(fpr, IF_BINARY), FIELD(fnr, IF_BINARY), FIELD(npv, IF_BINARY),
    FIELD(alert_rate, IF_BINARY),
    FIELD(f1, IF_BINARY | IF_BOOTSTRAP), FIELD(f_beta, IF_BINARY | IF_BOOTSTRAP),
    END};

const field class_interval_fields[] = {
    FIELD(precision, IF_UNFITTED), FIELD(recall, IF_UNFITTED), FIELD(specificity, IF_UNFITTED),
    FIELD(f1, IF_UNFITTED | IF_BOOTSTRAP), FIELD(f_beta, IF_UNFITTED | IF_BOOTSTRAP),
    FIELD(auroc, ALWAYS), FIELD(auprc, IF_BOOTSTRAP),
    END};
#undef HOLDER

#define HOLDER cutline_pair
const field pair_fields[] = {
    FIELD(auroc_difference, ALWAYS), FIELD(interval, ALWAYS), FIELD(z, ALWAYS),
    FIELD(p_value, ALWAYS), FIELD(mcnemar_p_value, ALWAYS), FIELD(cost_difference, ALWAYS),
    END};
#undef HOLDER
// clang-format on

void put_fields(document *out, const field *fields, const void *holder, unsigned conditions)
{
    for (const field *next = fields; next->key.text; next++) {
        const void *value = (const char *)holder + next->offset;
        if (next->conditions & ~conditions)
            continue;
        if (next->interval)
            put_interval(out, next->key, *(const cutline_interval *)value);
        else
            put_number(out, next->key, *(const double *)value);
    }
}
