/* What clusters do to the intervals, where that is known exactly. */
#include "support/binormal.h"
#include "support/runtimes.h"

static constexpr double Z = 1.959963984540054;

/* A tolerance that also spares auroc_delong, which clusters take to the log odds. */
static constexpr double ON_ANOTHER_SCALE = 2e-7;

static cutline_options with_intervals(size_t resamples)
{
    cutline_options options = cutline_default_options();
    options.confidence = 0.95;
    options.bootstrap = resamples;
    return options;
}

static void check_same_intervals(const cutline_intervals *found, const cutline_intervals *expected,
                                 double tolerance)
{
    const cutline_interval *own = (const void *)found, *others = (const void *)expected;
    for (size_t i = 0; i < sizeof *found / sizeof *own; i++) {
        if (&own[i] == &found->auroc_delong && tolerance == ON_ANOTHER_SCALE)
            continue;
        check_near("a low end", own[i].low, others[i].low, tolerance);
        check_near("a high end", own[i].high, others[i].high, tolerance);
    }
}

static void check_same_report(const cutline_report *found, const cutline_report *expected,
                              double tolerance)
{
    check_same_intervals(found->intervals, expected->intervals, tolerance);
    for (size_t k = 0; k < found->class_count; k++)
        check_same_intervals(found->classes[k].intervals, expected->classes[k].intervals,
                             tolerance);
    for (size_t group = 0; group < found->group_count; group++)
        check_same_report(&found->groups[group], &expected->groups[group], tolerance);
}

static uint32_t *draw_clusters(size_t rows, size_t count)
{
    uint32_t *clusters = SCRATCH(uint32_t, rows);
    for (size_t row = 0; row < rows; row++)
        clusters[row] = (uint32_t)draw_below(count);
    return clusters;
}

Test(clusters, of_copies_of_one_row_are_that_row)
{
    FOR_SEEDS (300) {
        recipe plan = draw_recipe(TASK_OF(seed));
        plan.masses = seed % 2 ? WEIGHTS : UNIT_MASSES;
        const cutline_data plain = draw_batch(plan);
        cutline_data copied = plain;
        const double copies = seed % 4 < 2 ? 1 : 4;
        uint32_t *clusters = SCRATCH(uint32_t, plain.rows);
        double *counts = SCRATCH(double, plain.rows);
        for (size_t row = 0; row < plain.rows; row++) {
            clusters[row] = UINT32_MAX - (uint32_t)row * 1000;
            counts[row] = copies;
        }
        copied.clusters = clusters;
        copied.counts = counts;
        cutline_options options = with_intervals(0);
        options.top_k = plain.task == CUTLINE_MULTICLASS;
        check_same_report(evaluate(copied, options), evaluate(plain, options),
                          copies > 1 ? ON_ANOTHER_SCALE : 1e-7);
    }
}

Test(clusters, change_no_estimate_and_narrow_no_closed_form)
{
    FOR_SEEDS (200) {
        const cutline_data plain = draw_batch(draw_recipe(TASK_OF(seed)));
        cutline_data clustered = plain;
        clustered.clusters = draw_clusters(plain.rows, 1 + plain.rows / 3);
        const cutline_report *with = evaluate(clustered, with_intervals(5));
        const cutline_report *without = evaluate(plain, with_intervals(5));
        CHECK_EQUAL(with->auprc, without->auprc);
        CHECK_EQUAL(with->metrics.accuracy, without->metrics.accuracy);
        CHECK(!(with->intervals->accuracy.low > without->intervals->accuracy.low + ROUNDING));
        for (size_t k = 0; k < with->class_count; k++)
            CHECK(!(with->classes[k].intervals->recall.high <
                    without->classes[k].intervals->recall.high - ROUNDING));
    }
}

Test(clusters, give_the_same_whatever_their_numbers_and_the_threads)
{
    FOR_SEEDS (60) {
        recipe plan = draw_recipe(TASK_OF(seed));
        plan.rows = seed < 3 ? 4000 : plan.rows;
        cutline_data data = draw_batch(plan), renamed = data;
        uint32_t *numbers = SCRATCH(uint32_t, data.rows);
        data.clusters = draw_clusters(data.rows, 1 + data.rows / 4);
        for (size_t row = 0; row < data.rows; row++)
            numbers[row] = ~data.clusters[row] * 2654435761U;
        renamed.clusters = numbers;
        check_same_report(evaluate_on(&TWO_THREADS, renamed, with_intervals(30)),
                          evaluate(data, with_intervals(30)), 0);
    }
}

/* Obuchowski's own formula, pair by pair, for clusters that each hold 2 positives and 3 negatives.
 */
static double obuchowski_variance(const cutline_data *data, double auroc)
{
    const double count = (double)data->rows / 5, positives = 2 * count, negatives = 3 * count;
    double variance = 0;
    for (size_t first = 0; first < data->rows; first += 5) {
        double of_positives = 0, of_negatives = 0;
        for (size_t row = first; row < first + 5; row++) {
            for (size_t other = 0; other < data->rows; other++) {
                if (data->labels[row] > data->labels[other])
                    of_positives += (data->scores[row] > data->scores[other]) / negatives;
                if (data->labels[row] < data->labels[other])
                    of_negatives += (data->scores[row] < data->scores[other]) / positives;
            }
        }
        const double a = (of_positives - 2 * auroc) / positives;
        const double b = (of_negatives - 3 * auroc) / negatives;
        variance += (a * a + b * b + 2 * a * b) * count / (count - 1);
    }
    return variance;
}

Test(clusters, give_auroc_the_variance_of_obuchowski)
{
    seeded_scenario(1);
    constexpr size_t COUNT = 31;
    constexpr size_t ROWS = 5 * COUNT;
    constexpr double T = 2.0422724563012378; /* R's qt(0.975, 30) */
    cutline_label *labels = SCRATCH(cutline_label, ROWS);
    uint32_t *clusters = SCRATCH(uint32_t, ROWS);
    double *scores = SCRATCH(double, ROWS), effect = 0;
    for (size_t row = 0; row < ROWS; row++) {
        effect = row % 5 == 0 || row % 5 == 2 ? draw_normal() : effect;
        labels[row] = row % 5 < 2;
        clusters[row] = (uint32_t)(row / 5);
        scores[row] = labels[row] + effect + draw_normal();
    }
    const cutline_data data = {
        .rows = ROWS, .labels = labels, .scores = scores, .clusters = clusters};
    const cutline_report *report = evaluate(data, with_intervals(0));
    const double reach = T * sqrt(obuchowski_variance(&data, report->auroc) * COUNT / (COUNT - 1));
    const double auroc = report->auroc, low = report->intervals->auroc_delong.low;
    check_near("the low end", log(low / (1 - low)),
               log(auroc / (1 - auroc)) - reach / (auroc * (1 - auroc)), 1e-9);
}

Test(clusters, that_are_one_tell_no_more_than_one_case)
{
    scenario("one cluster");
    const cutline_data data = {.rows = 4,
                               .labels = (cutline_label[]){1, 1, 0, 0},
                               .scores = (double[]){0.9, 0.7, 0.8, 0.1},
                               .counts = (double[]){500, 500, 100, 900},
                               .clusters = (uint32_t[]){7, 7, 7, 7}};
    const cutline_report *report = evaluate(data, with_intervals(100));
    CHECK_NEAR(report->intervals->recall.low, 1 / (1 + Z * Z));
    CHECK(isnan(report->intervals->auroc.low));
    CHECK(!(report->intervals->f1.low > 0.5));
    CHECK(WARNS(report, FEW_CASES));
}
