/* The lists of measures. */
#include "api/output/measures.h"

#include <math.h>
#include <string.h>

#define OF_REPORT(member) .offset = offsetof(cutline_report, member)
#define OF_POINT(member) .offset = offsetof(cutline_point, member)
#define RATE .format = prose_rate
#define RATE_WITHIN(member) RATE, .interval = INTERVAL(member)
#define AMOUNT .format = prose_amount

const measure score_measures[] = {
    {"AUROC", OF_REPORT(auroc), RATE_WITHIN(auroc)},
    {"AUPRC", OF_REPORT(auprc), RATE_WITHIN(auprc)},
    {"One-vs-one AUROC", OF_REPORT(auroc_ovo), RATE},
    {"Log loss", OF_REPORT(log_loss), RATE},
    {"Brier score", OF_REPORT(brier), RATE},
    {"Calibration error", OF_REPORT(ece), RATE, .detail = true},
    {},
};

const measure overall_measures[] = {
    {"Accuracy", OF_REPORT(metrics.accuracy), RATE_WITHIN(accuracy)},
    {"Top-k accuracy", OF_REPORT(top_k_accuracy), RATE_WITHIN(top_k_accuracy)},
    {"Balanced accuracy", OF_REPORT(metrics.balanced_accuracy), RATE},
    {"MCC", OF_REPORT(metrics.mcc), RATE},
    {"Kappa", OF_REPORT(metrics.kappa), RATE},
    {"Hamming loss", OF_REPORT(hamming_loss), RATE},
    {"Jaccard", OF_REPORT(jaccard), RATE},
    {},
};

const measure point_measures[] = {
    {"Threshold", OF_POINT(threshold), .format = prose_exact},
    {"Cost", OF_POINT(cost), AMOUNT},
    {"True positives", OF_POINT(tp), AMOUNT, .detail = true},
    {"False positives", OF_POINT(fp), AMOUNT, .detail = true},
    {"False negatives", OF_POINT(fn), AMOUNT, .detail = true},
    {"True negatives", OF_POINT(tn), AMOUNT, .detail = true},
    {"Precision", OF_POINT(precision), RATE_WITHIN(precision)},
    {"Recall", OF_POINT(recall), RATE_WITHIN(recall)},
    {"Specificity", OF_POINT(specificity), RATE_WITHIN(specificity)},
    {"Negative predictive value", OF_POINT(npv), RATE_WITHIN(npv), .detail = true},
    {"Alert rate", OF_POINT(alert_rate), RATE_WITHIN(alert_rate), .detail = true},
    {"Accuracy", OF_POINT(accuracy), RATE_WITHIN(accuracy)},
    {"F1", OF_POINT(f1), RATE_WITHIN(f1)},
    {"F-beta", OF_POINT(f_beta), RATE_WITHIN(f_beta)},
    {"MCC", OF_POINT(mcc), RATE},
    {},
};

double measure_value(const measure *what, const void *holder)
{
    return *(const double *)((const char *)holder + what->offset);
}

cutline_interval measure_interval(const measure *what, const cutline_intervals *intervals)
{
    if (!intervals || !what->interval)
        return (cutline_interval){NAN, NAN};
    return *(const cutline_interval *)((const char *)intervals + what->interval - 1);
}

bool measure_is_redundant(const measure *what, const evaluation *result)
{
    return result->options->metrics.beta == 1 && strcmp(what->heading, "F-beta") == 0;
}
