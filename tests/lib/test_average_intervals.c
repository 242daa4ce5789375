/* The intervals of the averages over classes. */
#include "support/binormal.h"
#include "support/runtimes.h"

static cutline_options options_for(size_t resamples)
{
    cutline_options options = cutline_default_options();
    options.parts = CUTLINE_PART(AREAS) | CUTLINE_PART(METRICS) | CUTLINE_PART(MICRO_AREAS) |
                    CUTLINE_PART(AVERAGE_INTERVALS);
    options.bootstrap = resamples;
    return options;
}

/* Each class is `decay` times as common as the one before it, and its own score is `lead` higher.
 */
typedef struct setting {
    size_t rows, classes;
    double lead, decay;
    size_t cluster_size; /* its rows share a class and half their noise */
} setting;

static cutline_data draw_classes(const setting *at, size_t rows)
{
    cutline_label *labels = SCRATCH(cutline_label, rows);
    uint32_t *clusters = SCRATCH(uint32_t, rows);
    double *scores = SCRATCH(double, rows * at->classes), *shared = SCRATCH(double, at->classes);
    const double last = pow(at->decay, (double)at->classes);
    for (size_t row = 0; row < rows; row++) {
        const bool starts = row % at->cluster_size == 0;
        labels[row] = starts ? (cutline_label)(log1p(-draw_uniform() * (1 - last)) / log(at->decay))
                             : labels[row - 1];
        clusters[row] = (uint32_t)(row / at->cluster_size);
        for (size_t k = 0; k < at->classes; k++) {
            shared[k] = starts ? draw_normal() : shared[k];
            scores[row * at->classes + k] =
                (shared[k] + draw_normal()) / sqrt(2) + (k == labels[row]) * at->lead;
        }
    }
    return (cutline_data){
        CUTLINE_MULTICLASS, rows,
        at->classes,        labels,
        .scores = scores,   .clusters = at->cluster_size > 1 ? clusters : nullptr};
}

/* The truth is that of one very large sample. */
static void check_coverage(const char *name, setting at)
{
    seeded_scenario(1U << 30);
    setting unclustered = at;
    unclustered.cluster_size = 1;
    const cutline_report *all = evaluate(draw_classes(&unclustered, 200 * at.rows), options_for(0));
    coverage each[] = {{"macro f1", all->macro.f1, 0},       {"recall", all->macro.recall, 0},
                       {"auroc", all->macro.auroc, 0},       {"auprc", all->macro.auprc, 0},
                       {"weighted f1", all->weighted.f1, 0}, {"micro f1", all->micro.f1, 0},
                       {"auprc", all->micro.auprc, 0}};
    const unsigned trials = trials_of(100);
    FOR_SEEDS (trials) {
        cutline_options options = options_for(40);
        options.seed = seed;
        const cutline_report *report = evaluate(draw_classes(&at, at.rows), options);
        const cutline_average_intervals *macro = report->macro.intervals,
                                        *micro = report->micro.intervals;
        const cutline_interval found[] = {
            macro->f1, macro->recall, macro->auroc, macro->auprc, report->weighted.intervals->f1,
            micro->f1, micro->auprc};
        for (size_t i = 0; i < countof(each); i++)
            count_coverage(&each[i], found[i]);
    }
    check_coverages(name, each, countof(each), trials, 0.92, 0.99);
}

#define TEST_SETTING(name, ...)                                                                    \
    Test(average_coverage, name)                                                                   \
    {                                                                                              \
        check_coverage(#name, (setting){__VA_ARGS__});                                             \
    }

TEST_SETTING(even_classes, 300, 3, 1.5, 0.99, 1)
TEST_SETTING(a_rare_class, 300, 4, 2, 0.33, 1)
TEST_SETTING(many_small_classes, 160, 16, 2.5, 0.99, 1)
TEST_SETTING(a_good_model, 300, 3, 3, 0.7, 1)
TEST_SETTING(clusters, 400, 3, 1.5, 0.9, 8)

static void check_interval(double estimate, cutline_interval interval)
{
    CHECK(isnan(interval.low) || (0 <= interval.low && interval.low <= estimate + ROUNDING &&
                                  estimate <= interval.high + ROUNDING && interval.high <= 1 &&
                                  interval.low < interval.high));
    CHECK(!isnan(estimate) || isnan(interval.low));
}

static void check_report(const cutline_report *report, const cutline_report *threaded)
{
    const cutline_average *own[] = {&report->macro, &report->micro, &report->weighted};
    const cutline_average *same[] = {&threaded->macro, &threaded->micro, &threaded->weighted};
    for (size_t i = 0; i < countof(own); i++) {
        check_interval(own[i]->precision, own[i]->intervals->precision);
        check_interval(own[i]->f_beta, own[i]->intervals->f_beta);
        check_interval(own[i]->auroc, own[i]->intervals->auroc);
        check_interval(own[i]->auprc, own[i]->intervals->auprc);
        CHECK_EQUAL(own[i]->intervals->f1.low, same[i]->intervals->f1.low);
        CHECK_EQUAL(own[i]->intervals->auprc.high, same[i]->intervals->auprc.high);
    }
}

Test(average_intervals, hold_their_estimates_for_any_batch_and_threads)
{
    FOR_SEEDS (150) {
        recipe plan = draw_recipe(TASK_OF(seed));
        plan.rows = seed < 3 ? 3000 : plan.rows;
        const cutline_data data = draw_batch(plan);
        cutline_options options = options_for(20);
        options.parts |= CUTLINE_PART(GROUPS);
        const cutline_report *report = evaluate(data, options);
        const cutline_report *threaded = evaluate_on(&TWO_THREADS, data, options);
        check_report(report, threaded);
        for (size_t group = 0; group < report->group_count; group++)
            check_report(&report->groups[group], &threaded->groups[group]);
    }
}

/* Wilson's lower limit for n of n is n / (n + z^2). */
Test(average_intervals, of_a_perfect_model_rest_on_its_rarest_classes)
{
    scenario("perfect");
    const cutline_label labels[] = {0, 1, 2};
    const cutline_data data = {
        CUTLINE_MULTICLASS, 3, 3, labels, labels, .counts = (double[]){1000, 1000, 20}};
    const cutline_report *report = evaluate(data, options_for(50));
    const double z = 1.959963984540054, cases = 9 / (2.0 / 1000 + 1.0 / 20);
    CHECK_NEAR(report->macro.intervals->recall.low, cases / (cases + z * z));
    CHECK_NEAR(report->micro.intervals->recall.low, 2020 / (2020 + z * z));
    CHECK_EQUAL(report->macro.intervals->recall.high, 1);
}
