/* Intervals and paired tests, against their formulas. */
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"
#include "support/search.h"

#define Z_95 1.959963984540054

static cutline_options confident()
{
    cutline_options options = cutline_default_options();
    options.confidence = 0.95;
    return options;
}

/* For each row, the share of the other class that it is in the right order with. */
static double *placements(samples rows)
{
    double *shares = SCRATCH(double, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        sample row = rows.at[i];
        for (const sample *other = rows.at; other < rows.at + rows.count; other++)
            if (other->positive != row.positive)
                shares[i] +=
                    other->mass *
                    (other->score == row.score ? 0.5 : (row.score > other->score) == row.positive);
        shares[i] /= class_mass(rows, !row.positive);
    }
    return shares;
}

/* DeLong's, where each unit of mass is a case. */
static double standard_error(samples rows, const double *shares, double mean)
{
    double cases[] = {class_mass(rows, false), class_mass(rows, true)}, variance = 0;
    for (size_t i = 0; i < rows.count; i++) {
        double n = cases[rows.at[i].positive];
        variance += rows.at[i].mass * pow(shares[i] - mean, 2) / (n * (n - 1));
    }
    return cases[0] > 1 && cases[1] > 1 ? sqrt(variance) : NAN;
}

static void check_interval(cutline_interval actual, double low, double high)
{
    CHECK_NEAR(actual.low, low);
    CHECK_NEAR(actual.high, high);
}

static void check_normal_interval(cutline_interval actual, double mean, double error, double least)
{
    if (error > 1e-12)
        check_interval(actual, fmax(least, mean - Z_95 * error), fmin(1, mean + Z_95 * error));
    else
        check_interval(actual, NAN, NAN);
}

static void check_wilson(cutline_interval actual, double hits, double misses)
{
    double n = hits + misses, z2 = Z_95 * Z_95;
    double reach = Z_95 * sqrt(quotient(hits * misses, n) + z2 / 4);
    check_interval(actual, (hits + z2 / 2 - reach) / (n + z2), (hits + z2 / 2 + reach) / (n + z2));
}

static void check_column(const cutline_intervals *actual, const cutline_point *at, samples rows)
{
    double auroc = auroc_by_pairs(rows);
    check_normal_interval(actual->auroc_delong, auroc,
                          standard_error(rows, placements(rows), auroc), 0);
    check_wilson(actual->accuracy, at->tp + at->tn, at->fp + at->fn);
    check_wilson(actual->error_rate, at->fp + at->fn, at->tp + at->tn);
    check_wilson(actual->alert_rate, at->tp + at->fp, at->tn + at->fn);
    check_wilson(actual->precision, at->tp, at->fp);
    check_wilson(actual->recall, at->tp, at->fn);
    check_wilson(actual->fnr, at->fn, at->tp);
    check_wilson(actual->specificity, at->tn, at->fp);
    check_wilson(actual->fpr, at->fp, at->tn);
    check_wilson(actual->npv, at->tn, at->fn);
    CHECK(isnan(actual->auprc.low) && isnan(actual->f1.low));
}

static cutline_data draw_cases(cutline_task task)
{
    recipe plan = draw_recipe(task);
    plan.masses = draw_chance(0.5) ? COUNTS : UNIT_MASSES;
    plan.logits = false;
    return draw_batch(plan);
}

Test(intervals, delong_and_wilson_for_each_class)
{
    FOR_SEEDS (600) {
        cutline_data data = draw_cases(TASK_OF(seed));
        cutline_options options = confident();
        options.top_k = data.task == CUTLINE_MULTICLASS;
        const cutline_report *report = evaluate(data, options);
        if (data.task == CUTLINE_BINARY) {
            samples rows = samples_of(&data, 0);
            check_column(report->intervals, &report->metrics, rows);
            check_column(report->classes[0].intervals, &report->classes[0].metrics, mirrored(rows));
            continue;
        }
        for (size_t k = 0; k < data.classes; k++)
            check_column(report->classes[k].intervals, &report->classes[k].metrics,
                         samples_of(&data, k));
        samples rows = samples_of(&data, 0);
        double cases = class_mass(rows, true) + class_mass(rows, false);
        double right = round(cases * report->metrics.accuracy);
        double in_top = round(cases * report->top_k_accuracy);
        check_wilson(report->intervals->accuracy, right, cases - right);
        check_wilson(report->intervals->top_k_accuracy, in_top, cases - in_top);
    }
}

/* The ends are from scipy.stats.beta.ppf, at the mean and variance that docs/uncertainty.md gives.
 */
Test(intervals, auroc_has_beta_quantiles)
{
    static const struct {
        double counts[4]; /* high positives and negatives, then low ones */
        double confidence, low, high;
    } cases[] = {
        {{10, 0, 0, 1000}, 0.95, 0.7507162758936554, 1.0},
        {{0, 50, 3, 0}, 0.95, 0.0, 0.7997839718142761},
        {{57, 40, 3, 4960}, 0.95, 0.9201807564727794, 0.9920185067792299},
        {{9, 7, 5, 6}, 0.5, 0.4639480412444553, 0.6369243166072358},
        {{2, 1, 1, 3}, 0.999999, 0.0006982596116107611, 0.9999991751714657},
        {{800, 200, 200, 800}, 0.01, 0.7995880194709242, 0.8003122278583995},
        {{800000, 100000, 200000, 900000}, 0.99, 0.8493549715967872, 0.8506433875699064},
        {{8e+11, 2e+11, 2e+11, 8e+11}, 0.95, 0.7999994456377861, 0.800000554357271},
        {{1e+07, 3, 2, 1e+09}, 0.9, 0.9999996557359645, 0.999999981290123},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        scenario("case %zu", i);
        cutline_options options = cutline_default_options();
        options.confidence = cases[i].confidence;
        const cutline_data data = {.rows = 4,
                                   .labels = (cutline_label[]){1, 0, 1, 0},
                                   .scores = (double[]){0.8, 0.8, 0.2, 0.2},
                                   .counts = cases[i].counts};
        cutline_interval auroc = evaluate(data, options)->intervals->auroc;
        check_near("low", auroc.low, cases[i].low, 1e-10);
        check_near("high", auroc.high, cases[i].high, 1e-10);
    }
}

Test(intervals, all_stay_within_zero_and_one)
{
    FOR_SEEDS (300) {
        cutline_data data = draw_batch(draw_recipe(TASK_OF(seed)));
        cutline_options options = cutline_default_options();
        options.confidence = DRAW_FROM(0.5, 0.95, 0.999999);
        options.bootstrap = 30;
        const figure *each = only("intervals", report_figures(evaluate(data, options)));
        CHECK(each);
        for (; each; each = each->next) {
            double low = each->values[0], high = each->values[1];
            if (!(isnan(low) && isnan(high)) && !(0 <= low && low < high && high <= 1))
                fail("%s is [%.17g, %.17g]", each->path, low, high);
        }
    }
}

Test(intervals, prevalence_moves_none_that_is_taken_within_a_class)
{
    FOR_SEEDS (20) {
        cutline_data data = draw_batch((recipe){.rows = 200, .masses = seed % MASS_KINDS});
        cutline_options options = confident();
        const figure *as_sent = only("intervals.auroc intervals.recall intervals.specificity",
                                     report_figures(evaluate(data, options)));
        options.prevalence = 0.01;
        check_figures(report_figures(evaluate(data, options)), as_sent, ROUNDING);
    }
}

Test(intervals, a_fitted_threshold_has_none)
{
    cutline_data data = draw_batch((recipe){.rows = 300, .logits = true});
    double *cosines = SCRATCH(double, data.rows);
    for (size_t row = 0; row < data.rows; row++)
        cosines[row] = tanh(data.scores[row]);
    data.scores = cosines;
    cutline_options options = cutline_default_options();
    options.bootstrap = 50;
    const cutline_intervals *fitted = evaluate(data, options)->intervals;
    CHECK(isnan(fitted->recall.low) && isnan(fitted->accuracy.low) && isnan(fitted->f1.low));
    CHECK(fitted->auroc.low > 0 && fitted->auprc.low > 0);
    options.threshold = 0;
    const cutline_intervals *chosen = evaluate(data, options)->intervals;
    CHECK(chosen->recall.low > 0 && chosen->f1.low > 0);
}

Test(intervals, come_only_when_asked_for)
{
    cutline_data data = draw_batch((recipe){.rows = 300});
    cutline_options options = cutline_default_options();
    const cutline_report *plain = evaluate(data, options);
    CHECK(!plain->intervals && !plain->classes[1].intervals && isnan(plain->confidence));
    CHECK(isnan(plain->recommended.holdout_cost) && isnan(plain->recommended.stability.low));

    options.bootstrap = 50;
    const cutline_report *first = evaluate(data, options);
    CHECK_EQUAL(first->confidence, 0.95);
    CHECK(first->recommended.stability.low < first->recommended.stability.high);
    options.seed = 1;
    CHECK(evaluate(data, options)->intervals->auprc.low != first->intervals->auprc.low);
}

/* The lone negative at 0.5 is left out of a third of the resamples. A cut there would then tie with
 * the one at 0.9, and precision prefers the lower of equals. */
Test(intervals, a_resample_picks_only_among_the_scores_that_it_drew)
{
    cutline_data data = {.rows = 3,
                         .labels = (cutline_label[]){1, 0, 0},
                         .scores = (double[]){0.9, 0.5, 0.1},
                         .counts = (double[]){10, 1, 10}};
    cutline_options options = cutline_default_options();
    options.objective = CUTLINE_OBJECTIVE_PRECISION;
    options.bootstrap = 200;
    const cutline_recommendation *best = &evaluate(data, options)->recommended;
    check_interval(best->stability, 0.9, 0.9);
    CHECK_EQUAL(best->holdout_cost, 0);
}

/* F1 is 2tp / (tp + fp + positives); its variance follows from those of two binomials. */
Test(intervals, a_trillion_cases_resample_to_the_normal_limit, .timeout = 60)
{
    cutline_data data = {.rows = 4,
                         .labels = (cutline_label[]){1, 1, 0, 0},
                         .predictions = (cutline_label[]){1, 0, 1, 0},
                         .counts = (double[]){8e11, 2e11, 2e11, 8e11}};
    cutline_options options = cutline_default_options();
    options.bootstrap = 20000;
    cutline_interval f1 = evaluate(data, options)->intervals->f1;
    double reach = Z_95 * hypot(0.6, 0.4) * sqrt(0.8 * 0.2 / 1e12);
    check_near("low", (0.8 - f1.low) / reach, 1, 0.04);
    check_near("high", (f1.high - 0.8) / reach, 1, 0.04);
}

/* The same F1, where half of each class's mass lies in a tenth of its cases. */
Test(intervals, weighted_cases_resample_to_the_normal_limit)
{
    const double light = 5.0 / 9, heavy = 5,
                 mean_square = 0.9 * light * light + 0.1 * heavy * heavy;
    cutline_data counted = {.rows = 8,
                            .labels = (cutline_label[]){1, 1, 0, 0, 1, 1, 0, 0},
                            .scores = (double[]){1, 0, 1, 0, 1, 0, 1, 0},
                            .weights =
                                (double[]){light, light, light, light, heavy, heavy, heavy, heavy},
                            .counts = (double[]){1440, 360, 360, 1440, 160, 40, 40, 160}};
    cutline_data repeated = repeat_rows(&counted, counted.counts);
    repeated.counts = nullptr;
    cutline_options options = cutline_default_options();
    options.bootstrap = 4000;
    /* F1 gains 0.2 by a hit and loses 0.4 by an error, so each class's mean effect is 0.08. */
    double variance = mean_square * (0.8 * 0.2 * 0.2 + 2 * 0.2 * 0.4 * 0.4) - 2 * 0.08 * 0.08;
    double width = 2 * Z_95 * sqrt(variance / 2000);
    for (int repeat = 0; repeat < 2; repeat++) {
        cutline_interval f1 = evaluate(repeat ? repeated : counted, options)->intervals->f1;
        check_near("width", (f1.high - f1.low) / width, 1, 0.05);
    }
}

/* ---- Comparisons ---------------------------------------------------------------------------- */

static void check_paired_delong(const cutline_pair *pair, samples a, samples b)
{
    double difference = auroc_by_pairs(a) - auroc_by_pairs(b);
    double *gaps = placements(a), *of_b = placements(b);
    for (size_t i = 0; i < a.count; i++)
        gaps[i] -= of_b[i];
    double error = standard_error(a, gaps, difference);
    CHECK_NEAR(pair->auroc_difference, difference);
    if (error > 1e-12) {
        check_normal_interval(pair->interval, difference, error, -1);
        CHECK_NEAR(pair->z, difference / error);
        CHECK_NEAR(pair->p_value, erfc(fabs(difference / error) / sqrt(2)));
    }
}

static double mcnemar(samples a, samples b)
{
    double wins[2] = {};
    for (size_t i = 0; i < a.count; i++)
        if (a.at[i].called != b.at[i].called)
            wins[a.at[i].called == a.at[i].positive] += a.at[i].mass;
    return fmin(1, 2 * binomial_cdf(fmin(wins[0], wins[1]), wins[0] + wins[1], 0.5));
}

static const double *blurred(const double *scores, size_t rows)
{
    double *result = scaled(scores, rows, 1);
    for (size_t row = 0; row < rows; row++)
        result[row] = draw_chance(0.5) ? scores[row] : (double)draw_below(11) / 10;
    return result;
}

Test(comparisons, follow_the_formulas_and_the_single_reports)
{
    FOR_SEEDS (200) {
        cutline_data data = draw_cases(CUTLINE_BINARY);
        const double *scores[] = {data.scores, blurred(data.scores, data.rows),
                                  blurred(data.scores, data.rows)};
        cutline_options options = cutline_default_options();
        options.cost_ratio = 3;
        options.threshold = 0.3;
        const cutline_comparison *all = compare(data, scores, 3, options);
        CHECK(all->model_count == 3 && all->pair_count == 3 && all->confidence == 0.95);

        samples rows[3];
        data.predictions = nullptr;
        for (size_t m = 0; m < 3; m++) {
            data.scores = scores[m];
            rows[m] = called_at(samples_of(&data, 0), options.threshold);
            check_figures(report_figures(&all->models[m]), report_figures(evaluate(data, options)),
                          0);
        }
        for (const cutline_pair *pair = all->pairs; pair < all->pairs + 3; pair++) {
            CHECK(pair->a < pair->b && pair->b < 3);
            check_paired_delong(pair, rows[pair->a], rows[pair->b]);
            CHECK_NEAR(pair->mcnemar_p_value, mcnemar(rows[pair->a], rows[pair->b]));
            CHECK_NEAR(pair->cost_difference, all->models[pair->a].recommended.point.cost -
                                                  all->models[pair->b].recommended.point.cost);
        }
    }
}

Test(comparisons, identical_models_do_not_differ)
{
    cutline_data data = draw_batch((recipe){.rows = 100, .levels = 10});
    const double *scores[] = {data.scores, data.scores};
    const cutline_pair *pair = compare(data, scores, 2, cutline_default_options())->pairs;
    CHECK(pair->auroc_difference == 0 && pair->z == 0 && pair->cost_difference == 0);
    CHECK(pair->p_value == 1 && pair->mcnemar_p_value == 1);
}

Test(comparisons, many_rows_equal_their_counts)
{
    cutline_data counted = draw_batch((recipe){.rows = 1500});
    counted.counts = scaled(nullptr, counted.rows, 150);
    cutline_data other = counted;
    other.scores = blurred(counted.scores, counted.rows);
    cutline_data repeated = repeat_rows(&counted, counted.counts);
    repeated.counts = nullptr;
    const double *scores[] = {repeated.scores, repeat_rows(&other, other.counts).scores};
    check_paired_delong(compare(repeated, scores, 2, confident())->pairs, samples_of(&counted, 0),
                        samples_of(&other, 0));
}

Test(comparisons, mcnemar_needs_real_cases_and_a_threshold_chosen_in_advance)
{
    cutline_data data = draw_batch((recipe){.rows = 100});
    const double *scores[] = {data.scores, scaled(data.scores, data.rows, 3)};
    cutline_options options = cutline_default_options();
    CHECK(isnan(compare(data, scores, 2, options)->pairs->mcnemar_p_value));
    options.threshold = 0.5;
    CHECK(compare(data, scores, 2, options)->pairs->mcnemar_p_value > 0);
    data.weights = scaled(data.scores, data.rows, 1);
    CHECK(isnan(compare(data, scores, 2, options)->pairs->mcnemar_p_value));
}

Test(comparisons, scaling_weights_moves_no_test)
{
    FOR_SEEDS (20) {
        cutline_data data = draw_batch((recipe){.rows = 100, .levels = 20, .masses = WEIGHTS});
        const double *scores[] = {data.scores, blurred(data.scores, data.rows)};
        const figure *before = only("interval .z p_value auroc_difference",
                                    comparison_figures(compare(data, scores, 2, confident())));
        data.weights = scaled(data.weights, data.rows, DRAW_FROM(1e-60, 7, 1e60));
        check_figures(comparison_figures(compare(data, scores, 2, confident())), before, 1e-9);
    }
}
