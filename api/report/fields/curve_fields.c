#include "api/report/fields/curve_fields.h"

#include "api/report/fields/row.h"

/* Each kind of curve starts with its number of points, and is null if it has none. */
static void find_curve(cursor *at)
{
    at->length = *(const size_t *)at->value;
    if (at->length == 0)
        at->value = nullptr;
}

/* The length is the curve's. */
static void find_array(cursor *at)
{
    at->value = *(const double *const *)at->value;
}

// clang-format off
#define CURVE(member, fields, part, ...)                                                           \
    OBJECT_AT(member, member, fields, .find = find_curve, .parts = PART(part), __VA_ARGS__)
#define ARRAY_AT(word, member, ...)                                                                \
    FOUND(word, FIELD_NUMBERS, find_array, .offset = offsetof(HOLDER, member), __VA_ARGS__)
#define ARRAY(member, ...) ARRAY_AT(member, member, __VA_ARGS__)

/* An average has no thresholds, so its curves start at the second member. */
#define HOLDER cutline_curve
static const field roc_fields[] = {
    ARRAY(threshold), ARRAY_AT(fpr, x), ARRAY_AT(tpr, y), VALUE(max_error), {}};
static const field pr_fields[] = {
    ARRAY(threshold), ARRAY_AT(recall, x), ARRAY_AT(precision, y), VALUE(max_error), {}};
static const field gains_fields[] = {
    ARRAY(threshold), ARRAY_AT(alert_rate, x), ARRAY_AT(recall, y), VALUE(max_error), {}};
#undef HOLDER

#define HOLDER cutline_cost_table
static const field cost_fields[] = {
    ARRAY(min_cost_ratio), ARRAY(threshold), ARRAY(fp), ARRAY(fn),
    ARRAY(deploy_threshold, .usual = IF_NAMED, .parts = PART(COST_THRESHOLDS)),
    ARRAY(logit_threshold, .needs = IF_TRANSFORMED, .usual = IF_NAMED, .parts = PART(COST_THRESHOLDS)),
    {}};
#undef HOLDER

#define HOLDER cutline_calibration
static const field calibration_fields[] = {
    ARRAY(mean_score), ARRAY(positive_rate), ARRAY(support), {}};
#undef HOLDER

#define HOLDER cutline_histogram
static const field histogram_fields[] = {
    ARRAY(threshold), ARRAY(positives), ARRAY(negatives),
    ARRAY(unlabelled, .needs = IF_BINARY, .usual = IF_UNLABELLED), {}};
#undef HOLDER

#define HOLDER cutline_net_benefit
static const field net_benefit_fields[] = {
    ARRAY(threshold), ARRAY(net_benefit), ARRAY(treat_all), {}};
#undef HOLDER

#define HOLDER cutline_isotonic
static const field isotonic_fields[] = {
    ARRAY(first_score), ARRAY(threshold), ARRAY(positive_rate), ARRAY(support), {}};
#undef HOLDER

#define HOLDER cutline_curves
const field curves_fields[] = {
    CURVE(roc, roc_fields, ROC_CURVE),
    CURVE(pr, pr_fields, PR_CURVE),
    CURVE(cost, cost_fields, COST_CURVE),
    CURVE(calibration, calibration_fields, CALIBRATION_CURVE),
    CURVE(gains, gains_fields, GAINS_CURVE, .usual = IF_NAMED),
    CURVE(histogram, histogram_fields, HISTOGRAM, .usual = IF_NAMED),
    CURVE(net_benefit, net_benefit_fields, NET_BENEFIT_CURVE, .usual = IF_NAMED),
    CURVE(isotonic, isotonic_fields, ISOTONIC_CURVE, .usual = IF_NAMED),
    {}};
#undef HOLDER

#define HOLDER cutline_average
const field average_curves_fields[] = {
    CURVE(roc, roc_fields + 1, ROC_CURVE),
    CURVE(pr, pr_fields + 1, PR_CURVE),
    {}};
#undef HOLDER
// clang-format on
