/* Objectives, constraints and the cost table, against trying every threshold. */
#include "support/draw.h"
#include "support/search.h"

#include <float.h>

enum { OBJECTIVES = CUTLINE_OBJECTIVE_PRECISION + 1, CONSTRAINT_MIXES = 16 };

/* Round figures, so that small batches often meet them exactly. */
static double draw_bound(bool wanted)
{
    return wanted ? DRAW_FROM(0, 0.1, 0.25, 0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 1) : NAN;
}

Test(thresholds, every_objective_under_every_mix_of_constraints)
{
    FOR_SEEDS (100 * OBJECTIVES * CONSTRAINT_MIXES) {
        cutline_data data = draw_batch(draw_recipe(CUTLINE_BINARY));
        cutline_options options = cutline_default_options();
        options.objective = (cutline_objective)(seed / CONSTRAINT_MIXES % OBJECTIVES);
        options.min_recall = draw_bound(seed & 1);
        options.min_precision = draw_bound(seed & 2);
        options.max_fpr = draw_bound(seed & 4);
        options.max_alert_rate = draw_bound(seed & 8);
        options.cost_ratio = DRAW_FROM(1, 0.1, 0.3, 10);
        options.beta = DRAW_FROM(1, 0.5, 3);
        options.max_points = draw_chance(0.5) ? 0 : 8;
        samples rows = samples_of(&data, 0);
        if (!isnan(auroc_by_pairs(rows)))
            options.prevalence = DRAW_FROM(NAN, NAN, 0.5, 0.1);

        const cutline_report *report = evaluate(data, options);
        cuts all = every_cut(at_prevalence(rows, options.prevalence));
        check_recommendation(&report->recommended, all, &options);
        CHECK_EQUAL(WARNS(report, NO_RECOMMENDATION), !report->recommended.found);
    }
}

static double recommended_at(cutline_data data, cutline_options options, double cost_ratio)
{
    options.cost_ratio = cost_ratio;
    return evaluate(data, options)->recommended.point.threshold;
}

Test(thresholds, the_cost_table_gives_the_recommendation_at_every_ratio)
{
    FOR_SEEDS (1000) {
        cutline_data data = draw_batch(draw_recipe(CUTLINE_BINARY));
        cutline_options options = cutline_default_options();
        options.max_points = CUTLINE_MIN_POINTS;
        if (!isnan(auroc_by_pairs(samples_of(&data, 0))))
            options.prevalence = DRAW_FROM(NAN, NAN, 0.3);
        const cutline_cost_table *table = &evaluate(data, options)->curves.cost;
        CHECK(table->points > 0);
        for (size_t row = 0; row < table->points; row++) {
            double low = fmax(table->min_cost_ratio[row], 1e-7) * (1 + 1e-7);
            double high = row + 1 < table->points ? table->min_cost_ratio[row + 1] : 1e9;
            CHECK_EQUAL(recommended_at(data, options, low), table->threshold[row]);
            CHECK_EQUAL(recommended_at(data, options, sqrt(low * high)), table->threshold[row]);
            CHECK_EQUAL(recommended_at(data, options, high), table->threshold[row]);
        }
    }
}

static const double FALLING[] = {0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05};

Test(thresholds, even_prevalence_gives_the_textbook_slopes)
{
    const cutline_label labels[] = {1, 0, 0, 0, 1, 0, 0, 0, 0, 0};
    cutline_data data = {.rows = 10, .labels = labels, .scores = FALLING};
    cutline_options options = cutline_default_options();
    CHECK_NEAR(evaluate(data, options)->recommended.slope, 4);
    options.prevalence = 0.5;
    CHECK_NEAR(evaluate(data, options)->recommended.slope, 1);
    options.cost_ratio = 10;
    CHECK_NEAR(evaluate(data, options)->recommended.slope, 0.1);
    options.cost_ratio = 0.1;
    CHECK_NEAR(evaluate(data, options)->recommended.slope, 10);
}

Test(thresholds, costs_that_differ_only_by_rounding_tie)
{
    /* As doubles, 0.1 x 30 and 0.07 x 100 come out at or above 3 and 7. */
    static const struct {
        double ratio, false_alarms, misses;
    } ties[] = {{0.1, 1, 10}, {0.1, 3, 30}, {0.07, 7, 100}, {1.1, 110, 100}};
    for (size_t i = 0; i < countof(ties); i++) {
        scenario("ratio %g", ties[i].ratio);
        cutline_data data = {.rows = 3,
                             .labels = (cutline_label[]){1, 0, 1},
                             .scores = FALLING,
                             .counts = (double[]){1, ties[i].false_alarms, ties[i].misses}};
        CHECK_EQUAL(recommended_at(data, cutline_default_options(), ties[i].ratio), 0.9);
    }
}

Test(thresholds, one_error_in_a_trillion_is_no_tie)
{
    cutline_data data = {.rows = 2,
                         .labels = (cutline_label[]){0, 1},
                         .scores = FALLING,
                         .counts = (double[]){1e12, 1e12 + 1}};
    CHECK_EQUAL(recommended_at(data, cutline_default_options(), 1), 0.8);
}

Test(thresholds, extreme_ratios_still_count_the_cheaper_error)
{
    cutline_data data = {.rows = 5, .labels = (cutline_label[]){1, 1, 0, 1, 0}, .scores = FALLING};
    CHECK_EQUAL(recommended_at(data, cutline_default_options(), 1e-100), 0.8);
    CHECK_EQUAL(recommended_at(data, cutline_default_options(), 1e100), 0.6);
}

Test(thresholds, calling_nobody_lies_just_above_the_top_score)
{
    const double tops[] = {0,     -0.0,  1,      -1,      0.1,     1 - 0x1p-53, 16777217, 5e-324,
                           1e-50, -1e39, -1e300, FLT_MAX, 1.5e308, -FLT_MAX,    DBL_MAX};
    for (size_t i = 0; i < countof(tops); i++) {
        scenario("top score %g", tops[i]);
        cutline_data data = {
            .rows = 2, .labels = (cutline_label[]){0, 1}, .scores = (double[]){tops[i], -DBL_MAX}};
        cuts all = every_cut(samples_of(&data, 0));
        check_threshold(recommended_at(data, cutline_default_options(), 0.5), all, all.at);
    }
}

Test(thresholds, assurance_follows_the_binomial_rule)
{
    FOR_SEEDS (300) {
        recipe plan = draw_recipe(CUTLINE_BINARY);
        plan.rows = 2 + draw_below(150);
        plan.masses = seed % 2 ? COUNTS : UNIT_MASSES;
        cutline_data data = draw_batch(plan);
        cutline_options options = cutline_default_options();
        options.cost_ratio = DRAW_FROM(0.1, 1, 10);
        options.assurance = DRAW_FROM(0.81, 0.9, 0.95);
        options.min_recall = seed % 3 == 0 ? NAN : DRAW_FROM(0.3, 0.6, 0.8);
        options.max_fpr = seed % 3 == 1 ? NAN : DRAW_FROM(0.15, 0.4, 0.7);
        check_recommendation(&evaluate(data, options)->recommended, every_cut(samples_of(&data, 0)),
                             &options);
    }
}

static const cutline_report *assured(double positives, double negatives, double min_recall,
                                     double max_fpr)
{
    cutline_options options = cutline_default_options();
    options.assurance = 0.95;
    options.min_recall = min_recall;
    options.max_fpr = max_fpr;
    return evaluate((cutline_data){.rows = 2,
                                   .labels = (cutline_label[]){1, 0},
                                   .scores = FALLING,
                                   .counts = (double[]){positives, negatives}},
                    options);
}

Test(thresholds, assurance_says_how_many_cases_it_needs)
{
    /* 0.9^29 < 0.05 < 0.9^28, and 0.95^59 < 0.05 < 0.95^58. */
    const cutline_report *few = assured(28, 100, 0.9, NAN);
    CHECK(!few->recommended.found && WARNS(few, TOO_FEW_TO_ASSURE));
    CHECK_EQUAL(few->recommended.positives_needed, 29);
    CHECK_EQUAL(few->recommended.negatives_needed, 0);
    CHECK(assured(29, 100, 0.9, NAN)->recommended.found);

    CHECK_EQUAL(assured(100, 58, NAN, 0.05)->recommended.negatives_needed, 59);
    CHECK(!assured(100, 58, NAN, 0.05)->recommended.found);
    CHECK(assured(100, 59, NAN, 0.05)->recommended.found);

    /* Two floors share the risk: 0.9^36 < 0.025 < 0.9^35, and 0.95^72 < 0.025 < 0.95^71. */
    CHECK_EQUAL(assured(1, 1, 0.9, 0.05)->recommended.positives_needed, 36);
    CHECK_EQUAL(assured(1, 1, 0.9, 0.05)->recommended.negatives_needed, 72);
    CHECK(assured(36, 72, 0.9, 0.05)->recommended.found);
}

Test(thresholds, assurance_over_a_trillion_cases_follows_the_normal_limit)
{
    cutline_options options = cutline_default_options();
    options.assurance = 0.95;
    options.min_recall = 0.9;
    options.cost_ratio = 1e-3;
    for (int side = -1; side <= 1; side += 2) {
        double misses = round(1e11 - (1.644854 + 0.01 * side) * sqrt(1e12 * 0.9 * 0.1));
        cutline_data data = {.rows = 3,
                             .labels = (cutline_label[]){1, 0, 1},
                             .scores = FALLING,
                             .counts = (double[]){1e12 - misses, 1e12, misses}};
        CHECK_EQUAL(evaluate(data, options)->recommended.point.threshold, side > 0 ? 0.9 : 0.7);
    }
}
