#include "api/report/fields/point_fields.h"

#include "api/report/fields/row.h"

static void find_objective(cursor *at)
{
    at->value = option_describe(OPTION_OBJECTIVE)->choices[at->result->settings.objective];
}

static void find_target(cursor *at)
{
    const cutline_target_point *point = (const cutline_target_point *)at->value + at->index;
    at->value = point->found ? point : nullptr;
}

static void find_target_kind(cursor *at)
{
    at->value = target_kind_name(((const cutline_target_point *)at->value)->target.kind);
}

// clang-format off
/* The rows of an operating point, which is AT_POINT bytes into its holder. */
#define OF_POINT(member, ...)                                                                      \
    {NAME(member), .offset = AT_POINT + offsetof(cutline_point, member), __VA_ARGS__}
#define FOR_PEOPLE(title) .heading = (title)
#define FOR_DETAIL(title) .heading = (title), .detail = true
#define FOR_PROGRAMS(title)
#define RATE(member, formula, lowest, highest, better, shown, title, summary)                      \
    OF_POINT(member, .sense = better##_IS_BETTER, FOR_##shown(title)),
#define POINT_FIELDS                                                                               \
    OF_POINT(threshold, EXACT, FOR_PEOPLE("Threshold")),                                           \
    OF_POINT(tp, AMOUNT, MORE, FOR_DETAIL("True positives")),                                      \
    OF_POINT(fp, AMOUNT, LESS, FOR_DETAIL("False positives")),                                     \
    OF_POINT(fn, AMOUNT, LESS, FOR_DETAIL("False negatives")),                                     \
    OF_POINT(tn, AMOUNT, MORE, FOR_DETAIL("True negatives")),                                      \
    OF_POINT(cost, AMOUNT, LESS, FOR_PEOPLE("Cost")),                                              \
    CUTLINE_RATES(RATE)                                                                            \
    OF_POINT(f_beta, MORE, FOR_PEOPLE("F-beta"))

#define AT_POINT 0
const field point_fields[] = {POINT_FIELDS, {}};
/* With two classes, every error is at a distance of 1. */
const field binary_metric_fields[] = {
    POINT_FIELDS,
    {NAME(kappa_quadratic), .offset = offsetof(cutline_point, kappa), MORE, .usual = IF_NAMED},
    {}};
#undef AT_POINT

#define HOLDER cutline_recommendation
#define AT_POINT offsetof(HOLDER, point)
const field recommendation_fields[] = {
    POINT_FIELDS,
    VALUE(deploy_threshold, EXACT),
    VALUE(logit_threshold, EXACT, .needs = IF_TRANSFORMED),
    FOUND(objective, FIELD_TEXT, find_objective),
    VALUE(cost_ratio, AMOUNT),
    VALUE(savings, MORE, .usual = IF_PRICED),
    VALUE(slope),
    VALUE(cost_ratio_range),
    VALUE(next_lower_score, EXACT),
    VALUE(holdout_cost, AMOUNT, LESS, .needs = IF_BOOTSTRAP, .parts = PART(BOOTSTRAP)),
    VALUE(stability, .needs = IF_BOOTSTRAP, .parts = PART(BOOTSTRAP)),
    {}};

const field cases_needed_fields[] = {
    VALUE_AT(positives, positives_needed, AMOUNT),
    VALUE_AT(negatives, negatives_needed, AMOUNT),
    {}};
#undef AT_POINT
#undef HOLDER

#define HOLDER cutline_target_point
#define AT_POINT offsetof(HOLDER, point)
static const field target_fields[] = {
    FOUND(at, FIELD_TEXT, find_target_kind),
    VALUE_AT(target, target.value, EXACT),
    POINT_FIELDS,
    VALUE(deploy_threshold, EXACT),
    VALUE(logit_threshold, EXACT, .needs = IF_TRANSFORMED),
    {}};
#undef AT_POINT
#undef HOLDER
// clang-format on

const field target_entry = {.kind = FIELD_OBJECT, .find = find_target, .members = target_fields};
