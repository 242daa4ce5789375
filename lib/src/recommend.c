#include "recommend.h"

#include "distribution.h"
#include "hull.h"
#include "report.h"

#include <float.h>

/* Two results of a few operations on equal inputs differ by no more than this. */
#define ROUNDING (8 * DBL_EPSILON)

/* Each of two floors may fail, so they share the risk. */
static double risk_per_floor(const cutline_options *options)
{
    return (1 - options->assurance) / (options->min_recall > 0 && options->max_fpr < 1 ? 2 : 1);
}

/* How many of a class's cases a threshold must call right for its rate in the population to reach
 * `floor`, but for `risk`; cases + 1 if none can (Tong, Feng and Li, 2018). */
static double assured_count(double cases, double floor_rate, double risk)
{
    if (isnan(risk) || !(floor_rate > 0))
        return 0;
    double too_few = 0, enough = cases + 1;
    while (enough - too_few > 1) {
        double middle = too_few + floor((enough - too_few) / 2);
        *(cl_binomial_tail(middle, cases, floor_rate) <= risk ? &enough : &too_few) = middle;
    }
    return enough;
}

/* The fewest cases for which calling all of them right carries the assurance. */
static double cases_needed(double floor_rate, double risk)
{
    if (isnan(risk) || !(floor_rate > 0))
        return 0;
    double cases = ceil(log(risk) / log(floor_rate));
    return cases - (cl_binomial_tail(cases - 1, cases - 1, floor_rate) <= risk);
}

cl_rule cl_rule_for(const cutline_options *options, const cl_tally *tally)
{
    double risk = risk_per_floor(options);
    return (cl_rule){options, assured_count(cl_positives(tally), options->min_recall, risk),
                     assured_count(cl_negatives(tally), 1 - options->max_fpr, risk)};
}

static bool is_constrained(const cutline_options *options)
{
    return !isnan(options->min_recall) || !isnan(options->min_precision) ||
           !isnan(options->max_fpr) || !isnan(options->max_alert_rate);
}

/* An undefined rate meets no constraint. */
static bool is_allowed(const cl_tally *tally, size_t cut, const cl_rule *rule)
{
    const cutline_options *o = rule->options;
    cl_cells sample = cl_unscaled_cells(tally, cut), cells = cl_cells_at(tally, cut);
    double leeway = 1 + ROUNDING + tally->rounding;
    return sample.tp >= rule->least_tp && sample.tn >= rule->least_tn &&
           (isnan(o->min_recall) || cl_recall(sample) * leeway >= o->min_recall) &&
           (isnan(o->max_fpr) || cl_fpr(sample) <= o->max_fpr * leeway) &&
           (isnan(o->min_precision) || cl_precision(cells) * leeway >= o->min_precision) &&
           (isnan(o->max_alert_rate) || cl_alert_rate(cells) <= o->max_alert_rate * leeway);
}

/* Higher is better. */
static inline double merit(cl_cells cells, const cutline_options *options)
{
    switch (options->objective) {
    case CUTLINE_OBJECTIVE_COST:
        return -cl_cost(cells, options->cost_ratio);
    case CUTLINE_OBJECTIVE_F_BETA:
        return cl_f_beta(cells, options->beta);
    case CUTLINE_OBJECTIVE_YOUDEN:
        return cl_recall(cells) - cl_fpr(cells);
    case CUTLINE_OBJECTIVE_MCC:
        return cl_mcc_of(cl_binary_agreement(cells));
    case CUTLINE_OBJECTIVE_RECALL:
        return cl_recall(cells);
    case CUTLINE_OBJECTIVE_PRECISION:
        return cl_precision(cells);
    }
    return NAN;
}

/* By how much two merits near `value` can differ through rounding alone. */
static double merit_noise(const cl_tally *tally, const cutline_options *options, double value)
{
    if (options->objective != CUTLINE_OBJECTIVE_COST)
        return ROUNDING + tally->rounding;
    /* fn is a difference from all positives, so its error is relative to those. */
    double all_missed = cl_cost(cl_cells_at(tally, 0), options->cost_ratio);
    return -value * ROUNDING + (all_missed - value) * tally->rounding;
}

/* No cut of a block costs less than its first cut's false alarms and its last cut's misses, which
 * rules out most blocks. */
static cl_range cheapest_region(const cl_tally *tally, const cutline_options *options)
{
    enum { STRIDE = 32 };
    double least = INFINITY;
    for (size_t cut = 0; cut <= tally->last; cut += STRIDE) {
        double cost = cl_cost(cl_cells_at(tally, cut), options->cost_ratio);
        least = cost < least ? cost : least;
    }
    least += 2 * merit_noise(tally, options, -least);
    cl_range region = {tally->last, 0};
    for (size_t first = 0; first < tally->last; first += STRIDE) {
        size_t last = cl_min(first + STRIDE, tally->last);
        cl_cells corner = {.fp = cl_cells_at(tally, first).fp, .fn = cl_cells_at(tally, last).fn};
        if (cl_cost(corner, options->cost_ratio) <= least)
            region = (cl_range){cl_min(region.from, first), last + 1};
    }
    return region;
}

size_t cl_best_cut(const cl_tally *tally, const cl_rule *rule)
{
    const cutline_options *options = rule->options;
    bool by_cost = options->objective == CUTLINE_OBJECTIVE_COST;
    if (tally->last == 0 || (cl_positives(tally) == 0 && !by_cost))
        return CL_NO_CUT;
    bool constrained = is_constrained(options);
    cl_range cuts =
        by_cost && !constrained ? cheapest_region(tally, options) : (cl_range){0, tally->last + 1};
    /* Of equals the first wins, but at equal precision more recall is free. */
    double tie = options->objective == CUTLINE_OBJECTIVE_PRECISION ? -1 : 1;
    size_t best = CL_NO_CUT;
    double to_beat = -INFINITY;
    for (size_t cut = cuts.from; cut < cuts.to; cut++) {
        double value = merit(cl_cells_at(tally, cut), options);
        if (value > to_beat && (!constrained || is_allowed(tally, cut, rule))) {
            best = cut;
            double bar = value + tie * merit_noise(tally, options, value);
            to_beat = bar > to_beat ? bar : to_beat;
        }
    }
    return best;
}

double cl_least_cost_threshold(const cl_tally *hull, double cost_ratio)
{
    cutline_options options = cutline_default_options();
    options.cost_ratio = cost_ratio;
    size_t cut = cl_best_cut(hull, &(cl_rule){.options = &options});
    return cut == CL_NO_CUT ? NAN : hull->threshold[cut];
}

static cutline_interval optimal_ratios(const cl_tally *tally, size_t best, const cl_rule *rule)
{
    cutline_interval range = {0, INFINITY};
    for (size_t cut = 0; cut <= tally->last; cut++) {
        if (cut == best || !is_allowed(tally, cut, rule))
            continue;
        if (cut < best)
            range.low = fmax(range.low, cl_break_even(tally, cut, best));
        else
            range.high = fmin(range.high, cl_break_even(tally, best, cut));
    }
    return range;
}

cutline_recommendation cl_no_recommendation(void)
{
    return (cutline_recommendation){.point = cl_undefined_point(),
                                    .cost_ratio = NAN,
                                    .slope = NAN,
                                    .cost_ratio_range = {NAN, NAN},
                                    .next_lower_score = NAN,
                                    .holdout_cost = NAN,
                                    .stability = {NAN, NAN}};
}

cutline_warnings cl_recommend(const cl_tally *tally, const cl_tally *hull, const cl_rule *rule,
                              cutline_recommendation *out)
{
    const cutline_options *options = rule->options;
    *out = cl_no_recommendation();
    out->cost_ratio = options->cost_ratio;
    out->positives_needed = cases_needed(options->min_recall, risk_per_floor(options));
    out->negatives_needed = cases_needed(1 - options->max_fpr, risk_per_floor(options));
    if (rule->least_tp > cl_positives(tally) || rule->least_tn > cl_negatives(tally))
        return CL_WARNING(TOO_FEW_TO_ASSURE);

    bool by_cost = options->objective == CUTLINE_OBJECTIVE_COST;
    const cl_tally *candidates = by_cost && !is_constrained(options) ? hull : tally;
    size_t best = cl_best_cut(candidates, rule);
    if (best == CL_NO_CUT)
        return CL_WARNING(NO_RECOMMENDATION);

    size_t cut = cl_cut_at(tally, candidates->threshold[best]);
    cl_cells cells = cl_cells_at(tally, cut), all = cl_cells_at(tally, tally->last);
    out->found = true;
    out->point = cl_point(cells, tally->threshold[cut], options);
    out->slope = cl_ratio(all.fp, all.tp * options->cost_ratio);
    if (by_cost)
        out->cost_ratio_range = optimal_ratios(candidates, best, rule);
    if (cut == tally->last)
        return CL_WARNING(RECOMMENDS_EVERYBODY);
    out->next_lower_score = tally->threshold[cut + 1];
    return cut == 0 ? CL_WARNING(RECOMMENDS_NOBODY) : 0;
}
