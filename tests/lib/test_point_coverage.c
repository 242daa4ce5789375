/* The intervals of `points` hold the population's values at each target. */
#include "support/binormal.h"

/* Where the normal's upper tail is `share`. */
static double cut_with_tail(double share)
{
    double low = -40, high = 40;
    for (size_t i = 0; i < 100; i++)
        *(normal_tail((low + high) / 2) > share ? &low : &high) = (low + high) / 2;
    return low;
}

static void check_population(const char *name, population from, double fpr)
{
    const double recall = 0.9, middle = from.mean[0] / 2;
    const cutline_target targets[] = {
        {CUTLINE_AT_FPR, fpr}, {CUTLINE_AT_RECALL, recall}, {CUTLINE_AT_THRESHOLD, middle}};
    const double strict = cut_with_tail(fpr), lenient = from.mean[0] + cut_with_tail(recall);
    coverage each[] = {
        {"recall at FPR", .truth = true_values_of(&from, 0, strict).recall},
        {"FPR at recall", .truth = normal_tail(lenient)},
        {"precision at recall", .truth = true_values_of(&from, 0, lenient).precision},
        {"precision at a cut", .truth = true_values_of(&from, 0, middle).precision}};
    cutline_options options = cutline_default_options();
    options.parts = CUTLINE_PART(POINTS) | CUTLINE_PART(BOOTSTRAP);
    options.at = targets;
    options.at_count = countof(targets);
    options.bootstrap = 200;
    const unsigned trials = trials_of(100);
    FOR_SEEDS (trials) {
        options.seed = seed;
        const cutline_target_point *points = evaluate(draw_models(&from).data, options)->points;
        if (!points[0].found || !points[1].found)
            continue;
        count_coverage(&each[0], points[0].intervals->recall);
        count_coverage(&each[1], points[1].intervals->fpr);
        count_coverage(&each[2], points[1].intervals->precision);
        count_coverage(&each[3], points[2].intervals->precision);
    }
    check_coverages(name, each, countof(each), trials, 0.92, from.clusters < 1000 ? 1 : 0.99);
}

Test(point_coverage, holds_with_many_cases_and_is_not_needlessly_wide)
{
    check_population("many", (population){1000, 1, .prevalence = 0.4, .mean = {1.5}}, 0.1);
}

Test(point_coverage, holds_where_cases_are_few)
{
    check_population("rare", (population){900, 1, .prevalence = 0.015, .mean = {3}}, 0.01);
    check_population("near perfect", (population){200, 1, .prevalence = 0.5, .mean = {4.5}}, 0.01);
    check_population("fine budget", (population){200, 1, .prevalence = 0.5, .mean = {2}}, 0.001);
}

Test(point_coverage, holds_under_weights_and_clusters)
{
    check_population("weights",
                     (population){400, 1, .prevalence = 0.3, .mean = {2}, .weighted = true}, 0.05);
    check_population("clusters", (population){60, 10, 0.8, .prevalence = 0.4, .mean = {2}}, 0.05);
}
