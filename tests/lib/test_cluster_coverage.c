/* How often the intervals hold the truth when rows come in clusters. CUTLINE_TRIALS=5 runs five
 * times the trials, and --verbose prints what docs/uncertainty.md lists. */
#include "support/binormal.h"

static constexpr double THRESHOLD = 0.75;

static cutline_options options_for_intervals()
{
    cutline_options options = cutline_default_options();
    options.parts = CUTLINE_PART(AREAS) | CUTLINE_PART(METRICS) | CUTLINE_PART(INTERVALS) |
                    CUTLINE_PART(BOOTSTRAP);
    options.threshold = THRESHOLD;
    options.confidence = 0.95;
    return options;
}

static void check_intervals(const char *setting, population from)
{
    const unsigned trials = trials_of(200);
    const true_values known = true_values_of(&from, 0, THRESHOLD);
    coverage each[] = {{"auroc", known.auroc, 0},
                       {"delong", known.auroc, 0},
                       {"recall", known.recall, 0},
                       {"precision", known.precision, 0},
                       {"accuracy", known.accuracy, 0},
                       {"auprc", known.auprc, 0},
                       {"f1", known.f1, 0}};
    coverage unclustered = {"auroc without clusters", known.auroc, 0};
    FOR_SEEDS (trials) {
        cutline_options options = options_for_intervals();
        cutline_data data = draw_models(&from).data, rows = data;
        rows.clusters = nullptr;
        count_coverage(&unclustered, evaluate(rows, options)->intervals->auroc);
        options.bootstrap = 200;
        options.seed = seed;
        const cutline_intervals *all = evaluate(data, options)->intervals;
        const cutline_interval found[] = {all->auroc,     all->auroc_delong, all->recall,
                                          all->precision, all->accuracy,     all->auprc,
                                          all->f1};
        for (size_t i = 0; i < countof(each); i++)
            count_coverage(&each[i], found[i]);
    }
    check_coverages(setting, &unclustered, 1, trials, 0, from.correlation > 0.4 ? 0.88 : 1);
    check_coverages(setting, each, countof(each), trials, 0.92, 0.99);
}

static void check_tests(const char *setting, population from)
{
    static const cutline_field fields[] = {
        {.offset = offsetof(cutline_report, auroc), CUTLINE_PART(AREAS), 1},
        {.offset = offsetof(cutline_report, metrics.accuracy), CUTLINE_PART(METRICS), 1},
        {.offset = offsetof(cutline_report, auprc), CUTLINE_PART(AREAS), 1},
        {.offset = offsetof(cutline_report, metrics.f1), CUTLINE_PART(METRICS), 1},
    };
    const unsigned trials = trials_of(200);
    const true_values a = true_values_of(&from, 0, THRESHOLD),
                      b = true_values_of(&from, 1, THRESHOLD);
    coverage each[] = {{"auroc", a.auroc - b.auroc, 0},
                       {"accuracy", a.accuracy - b.accuracy, 0},
                       {"auprc", a.auprc - b.auprc, 0},
                       {"f1", a.f1 - b.f1, 0}};
    cutline_options options = options_for_intervals();
    options.parts = 0;
    options.bootstrap = 60;
    options.tests = fields;
    options.test_count = countof(fields);
    FOR_SEEDS (trials) {
        const two_models drawn = draw_models(&from);
        options.seed = seed;
        const cutline_test *tests = compare(drawn.data, drawn.scores, 2, options)->pairs->tests;
        for (size_t i = 0; i < countof(each); i++)
            count_coverage(&each[i], tests[i].interval);
    }
    check_coverages(setting, each, countof(each), trials, 0.92, 0.99);
}

#define TEST_SETTING(name, ...)                                                                    \
    Test(cluster_coverage, name)                                                                   \
    {                                                                                              \
        check_intervals(#name, (population){.clusters = __VA_ARGS__});                             \
    }                                                                                              \
    Test(cluster_coverage, name##_paired)                                                          \
    {                                                                                              \
        check_tests(#name " paired", (population){.clusters = __VA_ARGS__});                       \
    }

TEST_SETTING(alike_rows, 60, 10, 0.8, 0.4, {1.5, 1.2})
TEST_SETTING(unrelated_rows, 60, 10, 0, 0.4, {1.5, 1.2})
TEST_SETTING(both_classes_in_a_cluster, 40, 15, 0.5, 0.3, {1.5, 1.2}, .mixed = true)
TEST_SETTING(few_clusters, 15, 20, 0.5, 0.4, {1.5, 1.2}, .mixed = true)
TEST_SETTING(uneven_sizes, 80, 6, 0.5, 0.4, {1.5, 1.2}, .uneven = true)
TEST_SETTING(weights, 80, 5, 0.5, 0.4, {1.5, 1.2}, .weighted = true)
TEST_SETTING(rare_positives, 200, 4, 0.6, 0.1, {1.5, 1.2})
TEST_SETTING(a_good_model, 100, 6, 0.6, 0.4, {2.5, 2.2})
