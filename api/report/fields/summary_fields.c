#include "api/report/fields/summary_fields.h"

#include "api/report/fields/row.h"

void find_group_summary(cursor *at)
{
    at->value = &at->result->group_summaries[at->report - at->result->reports];
}

/* Moves to the group's name, which is its values joined where columns are crossed. */
static void find_worst_group(cursor *at)
{
    size_t group = *(const size_t *)at->value;
    at->value = group == CUTLINE_NO_GROUP ? nullptr : &at->result->group_labels[group];
}

/* Each statistic is an offset into a cutline_spread, and each number adds that of its spread. */
// clang-format off
#define SPREAD(member, part, when, ...)                                                            \
    {NAME(member), .offset = offsetof(cutline_group_summary, member), .parts = PART(part),         \
     .needs = (when), __VA_ARGS__},
#define RATE(member, formula, lowest, highest, better, ...) ROW(member, METRICS, IF_BINARY, better)
#define NUMBERS                                                                                    \
    ROW(auroc, AREAS, 0, MORE) ROW(auprc, AREAS, 0, MORE)                                          \
    CUTLINE_RATES(RATE) ROW(f_beta, METRICS, IF_BINARY, MORE)                                      \
    ROW(accuracy, METRICS, IF_MANY_CLASSES, MORE) ROW(error_rate, METRICS, IF_MANY_CLASSES, LESS)  \
    ROW(top_k_accuracy, METRICS, IF_TOP_K, MORE) ROW(balanced_accuracy, METRICS, IF_MULTICLASS, MORE) \
    ROW(mcc, METRICS, IF_MULTICLASS, MORE) ROW(kappa, METRICS, IF_MULTICLASS, MORE)                \
    ROW(hamming_loss, METRICS, IF_MULTILABEL, LESS) ROW(jaccard, METRICS, IF_MULTILABEL, MORE)

#undef MORE
#undef LESS
#define ROW(member, part, when, better) SPREAD(member, part, when, .sense = better##_IS_BETTER)
static const field mean_fields[] = {NUMBERS {}};
#undef ROW
#define ROW(member, part, when, better) SPREAD(member, part, when, .sense = LESS_IS_BETTER)
static const field width_fields[] = {NUMBERS {}};
#undef ROW
#define ROW(member, part, when, better)                                                            \
    SPREAD(member, part, when, .kind = FIELD_LABEL, .find = find_worst_group)
static const field worst_fields[] = {NUMBERS {}};
#undef ROW

#define HOLDER cutline_spread
const field group_summary_fields[] = {
    OBJECT_AT(mean, mean, mean_fields),
    OBJECT_AT(sd, sd, width_fields),
    OBJECT_AT(gap, gap, width_fields),
    OBJECT_AT(worst, worst, worst_fields),
    {}};
#undef HOLDER
// clang-format on
