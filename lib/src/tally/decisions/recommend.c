#include "tally/decisions/recommend.h"

#include "base/distribution.h"
#include "base/warnings.h"
#include "tally/decisions/cheapest.h"
#include "tally/decisions/hull.h"
#include "tally/deploy.h"

#include <float.h>

static constexpr size_t BLOCK = 32;

/* Two results of a few operations on equal inputs differ by no more than this. */
static constexpr double ROUNDING = 8 * DBL_EPSILON;

/* Each of two floors may fail, so they share the risk. */
static double risk_per_floor(const cutline_options *options)
{
    return (1 - options->assurance) / (options->min_recall > 0 && options->max_fpr < 1 ? 2 : 1);
}

/* How many of a class's cases a threshold must call right for its rate in the population to reach
 * `floor_rate`, but for `risk`; cases + 1 if none can (Tong, Feng and Li, 2018). */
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

static bool is_constrained(const cutline_options *options)
{
    return !isnan(options->min_recall) || !isnan(options->min_precision) ||
           !isnan(options->max_fpr) || !isnan(options->max_alert_rate);
}

bool cl_decides_on_hull(const cutline_options *options)
{
    return options->objective == CUTLINE_OBJECTIVE_COST && !isnan(options->cost_ratio) &&
           !is_constrained(options);
}

cl_rule cl_rule_for(const cutline_options *options, const cl_tally *tally)
{
    double risk = risk_per_floor(options);
    return (cl_rule){options, is_constrained(options),
                     assured_count(cl_positives(tally), options->min_recall, risk),
                     .least_tn = assured_count(cl_negatives(tally), 1 - options->max_fpr, risk)};
}

/* tp and fp only grow. So on every objective and rate, no cut from `first` to `last` beats the
 * last one's hits with the first one's false alarms. That rules out most blocks of cuts at once. */
static cl_cells best_corner(const cl_tally *tally, size_t first, size_t last)
{
    cl_cells early = cl_cells_at(tally, first), late = cl_cells_at(tally, last);
    return (cl_cells){late.tp, early.fp, late.fn, early.tn};
}

/* Exact for one cut. An undefined rate meets no constraint, and a floor of 1 allows no error, even
 * one too light to move the rate. */
static bool may_be_allowed(const cl_tally *tally, size_t first, size_t last, const cl_rule *rule)
{
    if (!rule->constrained)
        return true;
    const cutline_options *o = rule->options;
    cl_cells best = best_corner(tally, first, last);
    /* Calling nobody has no precision, though the cuts after it have one of 0 or more. */
    double precision = first < last ? fmax(cl_precision(best), 0) : cl_precision(best);
    double leeway = 1 + ROUNDING + tally->rounding;
    return tally->tp[last] >= rule->least_tp &&
           cl_negatives(tally) - tally->fp[first] >= rule->least_tn &&
           (isnan(o->min_recall) || cl_recall(best) * leeway >= o->min_recall) &&
           !(o->min_recall == 1 && best.fn > 0) && !(o->min_precision == 1 && best.fp > 0) &&
           (isnan(o->max_fpr) || cl_fpr(best) <= o->max_fpr * leeway) &&
           (isnan(o->min_precision) || precision * leeway >= o->min_precision) &&
           (isnan(o->max_alert_rate) ||
            cl_alert_rate(cl_cells_at(tally, first)) <= o->max_alert_rate * leeway);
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

/* By how much two merits near that of `cells` can differ through rounding alone. */
static double merit_noise(const cl_tally *tally, const cutline_options *options, cl_cells cells)
{
    const double relative = ROUNDING + 2 * tally->rounding;
    if (options->objective == CUTLINE_OBJECTIVE_COST)
        return relative * cl_cost(cells, options->cost_ratio);
    if (options->objective == CUTLINE_OBJECTIVE_YOUDEN)
        return relative;
    if (options->objective != CUTLINE_OBJECTIVE_MCC)
        return relative * merit(cells, options);
    /* MCC is a difference, of which this is the first term; it is the greater unless MCC < 0. */
    double right = sqrt(cl_recall(cells)) * sqrt(cl_precision(cells)) *
                   sqrt(cl_recall(cl_mirrored(cells))) * sqrt(cl_precision(cl_mirrored(cells)));
    return relative * (2 * right - merit(cells, options));
}

/* A merit that the best cut, and any that ties with it, is sure to reach. */
static double sampled_floor(const cl_tally *tally, const cl_rule *rule)
{
    double best = -INFINITY;
    size_t best_cut = 0;
    for (size_t cut = 0; cut <= tally->last; cut += BLOCK) {
        double value = merit(cl_cells_at(tally, cut), rule->options);
        if (value > best && may_be_allowed(tally, cut, cut, rule)) {
            best = value;
            best_cut = cut;
        }
    }
    return isinf(best) ? best
                       : best - 4 * merit_noise(tally, rule->options, cl_cells_at(tally, best_cut));
}

/* The best cut so far. */
typedef struct leader {
    size_t cut;
    double low, high; /* the merits that tie with its own, but for rounding */
    size_t summed_to;
    cl_masses added; /* by the cuts after it, up to `summed_to` */
} leader;

/* How much negative mass a lower cut may add for each unit of positive mass, and do no worse. */
static double exchange_rate(cl_cells c, const cutline_options *options)
{
    switch (options->objective) {
    case CUTLINE_OBJECTIVE_COST:
        return options->cost_ratio;
    case CUTLINE_OBJECTIVE_F_BETA:
        return (options->beta * options->beta * (c.tp + c.fn) + c.fp) / c.tp;
    case CUTLINE_OBJECTIVE_YOUDEN:
        return (c.fp + c.tn) / (c.tp + c.fn);
    case CUTLINE_OBJECTIVE_RECALL:
        return INFINITY;
    case CUTLINE_OBJECTIVE_PRECISION:
        return c.fp / c.tp;
    case CUTLINE_OBJECTIVE_MCC: /* has no fixed rate */
        break;
    }
    return 0;
}

/* Of equals the first wins, but at equal precision more recall is free. Under weights, rows that
 * are too light to move a merit can still tell two cuts apart. */
static bool wins_tie(const cl_tally *tally, const cutline_options *options, leader *best,
                     size_t cut)
{
    const bool last_wins = options->objective == CUTLINE_OBJECTIVE_PRECISION;
    if (!tally->positive_step)
        return last_wins;
    best->added = cl_masses_added(best->added, cl_masses_between(tally, best->summed_to, cut));
    best->summed_to = cut;
    double price = cl_break_even(tally, best->added);
    double rate = exchange_rate(cl_cells_at(tally, best->cut), options);
    return last_wins ? price <= rate * (1 + CL_STEP_ROUNDING)
                     : price < rate * (1 - CL_STEP_ROUNDING);
}

/* A resample has no ledger of its own, so it has no costs by row. */
static cl_ledger ledger_for(const cl_tally *tally, const cl_rule *rule)
{
    return rule->ledger && rule->ledger->tally == tally ? *rule->ledger
                                                        : cl_plain_ledger(tally, rule->options);
}

size_t cl_best_cut(const cl_tally *tally, const cl_rule *rule)
{
    const cutline_options *options = rule->options;
    if (tally->last == 0 ||
        (cl_positives(tally) == 0 && options->objective != CUTLINE_OBJECTIVE_COST))
        return CL_NO_CUT;
    if (options->objective == CUTLINE_OBJECTIVE_COST && isnan(options->cost_ratio)) {
        const cl_ledger ledger = ledger_for(tally, rule);
        return cl_cheapest_cut(&ledger, may_be_allowed, rule);
    }
    const double floor_merit = sampled_floor(tally, rule);
    leader best = {CL_NO_CUT, .low = floor_merit, .high = -INFINITY};
    for (size_t first = 0; first <= tally->last; first += BLOCK) {
        size_t last = cl_min(first + BLOCK - 1, tally->last);
        if (merit(best_corner(tally, first, last), options) < floor_merit ||
            !may_be_allowed(tally, first, last, rule))
            continue;
        for (size_t cut = first; cut <= last; cut++) {
            cl_cells cells = cl_cells_at(tally, cut);
            double value = merit(cells, options);
            if (value >= best.low && may_be_allowed(tally, cut, cut, rule) &&
                (value > best.high || wins_tie(tally, options, &best, cut))) {
                double noise = merit_noise(tally, options, cells);
                best = (leader){cut, fmax(best.low, value - noise), fmax(best.high, value + noise),
                                .summed_to = cut};
            }
        }
    }
    return best.cut;
}

double cl_least_cost_threshold(const cl_ledger *ledger, const cl_tally *hull, double cost_ratio)
{
    cutline_options options = cutline_default_options();
    options.cost_ratio = cost_ratio;
    const cl_tally *candidates = isnan(cost_ratio) ? ledger->tally : hull;
    size_t cut = cl_best_cut(candidates, &(cl_rule){.options = &options, .ledger = ledger});
    return cut == CL_NO_CUT ? NAN : cl_threshold_at(cut ? candidates : ledger->tally, cut);
}

/* The greatest ratio at which an earlier allowed cut costs no more than `best`. Both this and the
 * next work outward, since the best cut's neighbours narrow the range most. */
static double lowest_optimal_ratio(const cl_tally *tally, size_t best, const cl_rule *rule)
{
    double ratio = 0;
    cl_masses passed = {}; /* between `end` and the best cut */
    for (size_t end = best; end > 0; end -= cl_min(end, BLOCK)) {
        size_t first = end - cl_min(end, BLOCK);
        cl_masses near = passed;
        passed = cl_masses_added(passed, cl_masses_between(tally, first, end));
        if (cl_break_even(tally, (cl_masses){near.positive, passed.negative}) <= ratio ||
            !may_be_allowed(tally, first, end - 1, rule))
            continue;
        for (size_t cut = end; cut-- > first;) {
            near = cl_masses_added(near, cl_step_to(tally, cut + 1));
            if (may_be_allowed(tally, cut, cut, rule))
                ratio = fmax(ratio, cl_break_even(tally, near));
        }
    }
    return ratio;
}

static double highest_optimal_ratio(const cl_tally *tally, size_t best, const cl_rule *rule)
{
    double ratio = INFINITY;
    cl_masses passed = {}; /* between the best cut and the one before `first` */
    for (size_t first = best + 1; first <= tally->last; first += BLOCK) {
        size_t last = cl_min(first + BLOCK - 1, tally->last);
        cl_masses near = passed;
        passed = cl_masses_added(passed, cl_masses_between(tally, first - 1, last));
        if (cl_break_even(tally, (cl_masses){passed.positive, near.negative}) >= ratio ||
            !may_be_allowed(tally, first, last, rule))
            continue;
        for (size_t cut = first; cut <= last; cut++) {
            near = cl_masses_added(near, cl_step_to(tally, cut));
            if (may_be_allowed(tally, cut, cut, rule))
                ratio = fmin(ratio, cl_break_even(tally, near));
        }
    }
    return ratio;
}

cutline_recommendation cl_no_recommendation()
{
    return (cutline_recommendation){.point = cl_undefined_point(),
                                    .deploy_threshold = NAN,
                                    .logit_threshold = NAN,
                                    .cost_ratio = NAN,
                                    .slope = NAN,
                                    .cost_ratio_range = {NAN, NAN},
                                    .next_lower_score = NAN,
                                    .holdout_cost = NAN,
                                    .savings = NAN,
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

    bool by_ratio = options->objective == CUTLINE_OBJECTIVE_COST && !isnan(options->cost_ratio);
    const cl_tally *candidates = cl_decides_on_hull(options) ? hull : tally;
    size_t best = cl_best_cut(candidates, rule);
    if (best == CL_NO_CUT)
        return CL_WARNING(NO_RECOMMENDATION);

    size_t cut = best ? cl_cut_at(tally, candidates->threshold[best]) : 0;
    cl_cells cells = cl_cells_at(tally, cut), all = cl_cells_at(tally, tally->last);
    out->found = true;
    const cl_ledger ledger = ledger_for(tally, rule);
    out->point = cl_point(cells, cl_threshold_at(tally, cut), options);
    cl_set_cost(&out->point, &ledger, cut);
    out->savings = cl_savings_at(&ledger, cut);
    out->deploy_threshold = cl_deploy_threshold(tally, cut);
    out->logit_threshold = cl_logit_threshold_at(tally, cut);
    out->slope = cl_ratio(all.fp, all.tp * options->cost_ratio);
    if (by_ratio)
        out->cost_ratio_range = (cutline_interval){lowest_optimal_ratio(candidates, best, rule),
                                                   highest_optimal_ratio(candidates, best, rule)};
    if (cut == tally->last)
        return CL_WARNING(RECOMMENDS_EVERYBODY);
    out->next_lower_score = cl_threshold_at(tally, cut + 1);
    return cut == 0 ? CL_WARNING(RECOMMENDS_NOBODY) : 0;
}
