#include "search.h"

#include "figures.h"

#include <float.h>

/* Far below any true gap in these tests' data, and far above rounding. */
static constexpr double TIE = 1e-13;

double binomial_cdf(double successes, double trials, double probability)
{
    double sum = 0;
    for (int i = 0; i <= successes; i++)
        sum += exp(lgamma(trials + 1) - lgamma(i + 1) - lgamma(trials - i + 1)) *
               pow(probability, i) * pow(1 - probability, trials - i);
    return sum;
}

static cutline_point point_of(const cut *at, const cutline_options *options)
{
    return point_of_cells(at->tp, at->fp, at->fn, at->tn, options);
}

/* A population that breaks a floor would show so few errors with at most the allowed risk. */
static bool is_assured(const cut *at, const cutline_options *options)
{
    bool recall = !isnan(options->min_recall), fpr = !isnan(options->max_fpr);
    double risk = (1 - options->assurance) / (recall + fpr);
    return (!recall || binomial_cdf(at->fn, at->tp + at->fn, 1 - options->min_recall) <= risk) &&
           (!fpr || binomial_cdf(at->fp, at->fp + at->tn, options->max_fpr) <= risk);
}

static bool at_least(double value, double bound)
{
    return isnan(bound) || value >= bound - TIE;
}

static bool is_allowed(const cut *at, const cutline_options *options)
{
    cutline_point point = point_of(at, options);
    return at_least(point.recall, options->min_recall) &&
           at_least(point.precision, options->min_precision) &&
           at_least(-point.fpr, -options->max_fpr) &&
           at_least(-point.alert_rate, -options->max_alert_rate) &&
           (isnan(options->assurance) || is_assured(at, options));
}

/* Higher is better; NaN for a cut that may not be chosen. */
static double merit(const cut *at, const cutline_options *options)
{
    cutline_point point = point_of(at, options);
    const double merits[] = {
        [CUTLINE_OBJECTIVE_COST] = -point.cost,
        [CUTLINE_OBJECTIVE_F_BETA] = point.f_beta,
        [CUTLINE_OBJECTIVE_YOUDEN] = point.recall - point.fpr,
        [CUTLINE_OBJECTIVE_MCC] = point.mcc,
        [CUTLINE_OBJECTIVE_RECALL] = point.recall,
        [CUTLINE_OBJECTIVE_PRECISION] = point.precision,
    };
    return is_allowed(at, options) ? merits[options->objective] : NAN;
}

const cut *best_cut(cuts all, const cutline_options *options)
{
    /* With nothing to find, only cost can tell one cut from another. */
    if (all.at[0].fn == 0 && options->objective != CUTLINE_OBJECTIVE_COST)
        return nullptr;
    double most = NAN;
    for (size_t i = 0; i < all.count; i++)
        most = fmax(most, merit(&all.at[i], options));

    bool lowest_wins = options->objective == CUTLINE_OBJECTIVE_PRECISION;
    for (size_t i = 0; i < all.count && !isnan(most); i++) {
        const cut *at = &all.at[lowest_wins ? all.count - 1 - i : i];
        if (is_near(merit(at, options), most, TIE))
            return at;
    }
    return nullptr;
}

static cutline_interval range_where_cheapest(cuts all, const cut *best,
                                             const cutline_options *options)
{
    if (options->objective != CUTLINE_OBJECTIVE_COST)
        return (cutline_interval){NAN, NAN};
    cutline_interval range = {0, INFINITY};
    for (const cut *other = all.at; other < all.at + all.count; other++) {
        if (other->tp == best->tp || !is_allowed(other, options))
            continue;
        double break_even = (other->fp - best->fp) / (other->tp - best->tp);
        if (other < best)
            range.low = fmax(range.low, break_even);
        else
            range.high = fmin(range.high, break_even);
    }
    return range;
}

void check_threshold(double actual, cuts all, const cut *expected)
{
    if (expected != all.at) {
        CHECK_EQUAL(actual, expected->threshold);
        return;
    }
    double top = all.at[1].threshold;
    CHECK(actual > top);
    /* As a float, anything below -FLT_MAX is minus infinity. */
    CHECK(top == DBL_MAX || is_near(actual, fmax(top, -FLT_MAX), 1e-6));
    CHECK(top >= FLT_MAX || (float)actual > (float)top);
}

void check_recommendation(const cutline_recommendation *actual, cuts all,
                          const cutline_options *options)
{
    const cut *best = best_cut(all, options);
    CHECK_EQUAL(actual->found, best != nullptr);
    if (!best)
        return;
    check_threshold(actual->point.threshold, all, best);
    cutline_point expected = point_of(best, options);
    expected.threshold = actual->point.threshold;
    check_point(&actual->point, expected);

    CHECK_EQUAL(actual->cost_ratio, options->cost_ratio);
    CHECK_EQUAL(actual->next_lower_score, best + 1 < all.at + all.count ? best[1].threshold : NAN);
    double positives = all.at[0].fn, negatives = all.at[0].tn;
    if (positives > 0 && negatives > 0)
        CHECK_NEAR(actual->slope, negatives / (positives * options->cost_ratio));

    /* These divide differences of sums, which keep fewer digits. */
    cutline_interval range = range_where_cheapest(all, best, options);
    check_near("cost_ratio_range.low", actual->cost_ratio_range.low, range.low, 1e-8);
    check_near("cost_ratio_range.high", actual->cost_ratio_range.high, range.high, 1e-8);
}
