/* Means and gaps of a report's numbers over its groups. */
#include <cutline/cutline.h>

#include <math.h>

typedef enum sense : int8_t { LESS = -1, NEITHER, MORE } sense;

static double number_of(const cutline_report *group, size_t offset)
{
    return *(const double *)((const char *)group + offset);
}

static cutline_spread spread_of(const cutline_report *report, size_t offset, sense better)
{
    double count = 0, sum = 0, lowest = INFINITY, highest = -INFINITY;
    size_t worst = CUTLINE_NO_GROUP;
    for (size_t i = 0; i < report->group_count; i++) {
        double value = number_of(&report->groups[i], offset);
        if (isnan(value))
            continue;
        if (better == MORE ? value < lowest : better == LESS && value > highest)
            worst = i;
        lowest = value < lowest ? value : lowest;
        highest = value > highest ? value : highest;
        sum += value;
        count++;
    }
    if (count == 0)
        return (cutline_spread){NAN, NAN, NAN, worst};
    double mean = sum / count, squares = 0;
    for (size_t i = 0; i < report->group_count; i++) {
        double deviation = number_of(&report->groups[i], offset) - mean;
        squares += isnan(deviation) ? 0 : deviation * deviation;
    }
    return (cutline_spread){mean, count > 1 ? sqrt(squares / (count - 1)) : NAN, highest - lowest,
                            worst};
}

#define SPREAD(member, better) spread_of(report, offsetof(cutline_report, member), better)

cutline_group_summary cutline_summarise_groups(const cutline_report *report)
{
    cutline_group_summary summary = {.auroc = SPREAD(auroc, MORE),
                                     .auprc = SPREAD(auprc, MORE),
                                     .f_beta = SPREAD(metrics.f_beta, MORE),
                                     .top_k_accuracy = SPREAD(top_k_accuracy, MORE),
                                     .hamming_loss = SPREAD(hamming_loss, LESS),
                                     .jaccard = SPREAD(jaccard, MORE)};
#define X(name, formula, lowest, highest, better, ...) summary.name = SPREAD(metrics.name, better);
    CUTLINE_RATES(X)
#undef X
    return summary;
}
