/* The tests of fields between models. */
#include "support/binormal.h"
#include "support/runtimes.h"

#include "base/distribution.h"
#include "inference/draws.h"
#include "inference/holm.h"

#define FIELD(member, part, better)                                                                \
    {.offset = offsetof(cutline_report, member), CUTLINE_PART(part), (better)}

static cutline_options testing(const cutline_field *fields, size_t count, size_t resamples)
{
    cutline_options options = cutline_default_options();
    options.parts = 0;
    options.tests = fields;
    options.test_count = count;
    options.bootstrap = resamples;
    return options;
}

Test(field_tests, students_t_is_that_of_scipy)
{
    scenario("t");
    const double z = cl_two_sided_z(0.95);
    check_near("1", cl_two_sided_t(z, 1), 12.706204736174694, 1e-9);
    check_near("7.5", cl_two_sided_t(z, 7.5), 2.333039626864974, 1e-9);
    check_near("5e6", cl_two_sided_t(z, 5e6), 1.9599644589944127, 1e-9);
    CHECK_NEAR(cl_two_sided_t_p(0.3, 1.5), 0.8004721968035851);
    CHECK_NEAR(cl_two_sided_t_p(-2.2, 29), 0.03592675915068257);
    CHECK_NEAR(cl_two_sided_t_p(11, 900) / 1.705505899800739e-26, 1);
    CHECK_NEAR(cl_two_sided_t_p(0, 4), 1);
    CHECK_EQUAL(cl_two_sided_t_p(INFINITY, 4), 0);
    CHECK(isnan(cl_two_sided_t_p(NAN, 4)));
}

/* By its definition: the largest of (those no smaller) x p, over the p-values no larger. */
Test(field_tests, holm_adjusts_by_its_definition)
{
    FOR_SEEDS (50) {
        const size_t count = 1 + draw_below(12);
        cutline_test *tests = SCRATCH(cutline_test, count);
        for (size_t i = 0; i < count; i++)
            tests[i].p_value = DRAW_FROM(NAN, 0, 1e-300, 0.01, 0.01, 1, draw_uniform() / 9);
        cl_job *job = cl_job_start(nullptr, 1, &(void *){});
        CHECK(job && cl_adjust_by_holm(job, tests, count));
        job->runtime.reallocate(nullptr, job, 0);
        for (size_t i = 0; i < count; i++) {
            double expected = NAN;
            for (size_t j = 0; j < count; j++) {
                double no_smaller = 0;
                for (size_t k = 0; k < count; k++)
                    no_smaller += tests[k].p_value >= tests[j].p_value;
                if (tests[j].p_value <= tests[i].p_value)
                    expected = fmax(expected, fmin(1, no_smaller * tests[j].p_value));
            }
            CHECK_EQUAL(tests[i].p_adjusted, expected);
        }
    }
}

/* Of 30 positives, a alone finds 9 and b alone 1. Of 50 negatives, each alone passes 2. */
Test(field_tests, have_closed_forms_for_auroc_and_the_shares)
{
    scenario("closed forms");
    static const cutline_field fields[] = {
        FIELD(auroc, AREAS, 1), FIELD(metrics.recall, METRICS, 1), FIELD(metrics.fnr, METRICS, -1),
        FIELD(metrics.fpr, METRICS, -1), FIELD(metrics.accuracy, METRICS, 1)};
    const cutline_data data = {.rows = 6,
                               .labels = (cutline_label[]){1, 1, 1, 0, 0, 0},
                               .counts = (double[]){20, 9, 1, 46, 2, 2}};
    const double *scores[] = {(double[]){1, 1, 0, 0, 0, 1}, (double[]){1, 0, 1, 0, 1, 0}};
    cutline_options options = testing(fields, countof(fields), 0);
    options.confidence = 0.9;
    const cutline_pair *pair = compare(data, scores, 2, options)->pairs;
    const cutline_test *tests = pair->tests;
    CHECK_EQUAL(tests[0].p_value, pair->p_value);
    CHECK_EQUAL(tests[4].p_value, pair->mcnemar_p_value);
    CHECK_NEAR(tests[1].difference, 8.0 / 30);
    CHECK_NEAR(tests[1].p_value, 22.0 / 1024);
    CHECK_NEAR(tests[1].interval.low, 0.25 - 1.6448536269514722 * sqrt((0.375 - 0.0625) / 32));
    CHECK_NEAR(tests[2].interval.high, -tests[1].interval.low);
    CHECK(tests[1].better == 0 && tests[2].better == 0);
    CHECK(tests[3].p_value == 1 && tests[3].better == CUTLINE_NO_MODEL);
}

static double value_at(const cutline_report *report, const cutline_field *field)
{
    const void *holder =
        field->holder == CUTLINE_IN_CLASS ? (const void *)&report->classes[field->index] : report;
    return *(const double *)((const char *)holder + field->offset);
}

/* Draws the same resamples, and evaluates each from the start. */
static double slow_variance(const cutline_data models[2], cutline_options options,
                            const cutline_field *field, double *count)
{
    cl_job *job = cl_job_start(nullptr, 1, &(void *){});
    cl_row_urn urn;
    CHECK(job && cl_row_urn_of(&job->results, models, &urn));
    const size_t resamples = options.bootstrap;
    options.parts = field->parts;
    options.bootstrap = options.test_count = 0;
    double sum = 0, squares = 0;
    *count = 0;
    for (size_t round = 0; round < resamples; round++) {
        cl_random random = cl_random_stream(options.seed, round);
        cutline_data a = models[0], b = models[1];
        double *counts = SCRATCH(double, a.rows);
        cl_draw_rows(&urn, random, SCRATCH(int64_t, a.rows), counts);
        a.counts = b.counts = counts;
        double difference =
            value_at(evaluate(a, options), field) - value_at(evaluate(b, options), field);
        *count += !isnan(difference);
        sum += isnan(difference) ? 0 : difference;
        squares += isnan(difference) ? 0 : difference * difference;
    }
    cl_release(&job->results);
    job->runtime.reallocate(nullptr, job, 0);
    return (squares - sum * sum / *count) / (*count - 1);
}

Test(field_tests, resample_as_evaluating_again_would)
{
    static const cutline_field fields[] = {FIELD(auprc, AREAS, 1),
                                           FIELD(macro.f1, METRICS, 1),
                                           FIELD(micro.auprc, MICRO_AREAS, 1),
                                           FIELD(brier, LOSSES, -1),
                                           FIELD(recommended.point.cost, RECOMMENDED, -1),
                                           {offsetof(cutline_class, auroc),
                                            CUTLINE_PART(AREAS) | CUTLINE_PART(CLASSES), 1,
                                            CUTLINE_IN_CLASS, 1}};
    unsigned checked = 0;
    FOR_SEEDS (36) {
        const recipe plan = {TASK_OF(seed), 60, 3, .levels = seed % 2 ? 7 : 0,
                             .masses = seed / 3 % MASS_KINDS};
        cutline_data models[2] = {draw_batch(plan)};
        models[1] = models[0];
        models[1].scores = draw_batch(plan).scores;
        const cutline_model rivals[] = {{.scores = models[0].scores}, {.scores = models[1].scores}};
        cutline_options options = testing(fields, countof(fields), 12);
        options.seed = seed;
        cutline_comparison *found;
        CHECK(cutline_compare_models(models, rivals, 2, &options, &TWO_THREADS, &found, nullptr) ==
              CUTLINE_OK);
        /* All fields share the factor for few cases, so their reaches are as their deviations. */
        double factor = NAN, count;
        for (size_t i = 0; i < countof(fields); i++) {
            const cutline_test *test = &found->pairs->tests[i];
            const double deviation = sqrt(slow_variance(models, options, &fields[i], &count));
            if (count < 12 || (plan.task == CUTLINE_BINARY &&
                               fields[i].parts & CUTLINE_PART(AREAS) && deviation < 0.1))
                continue;
            const double own = (test->interval.high - test->difference) / deviation;
            factor = isnan(factor) ? own : factor;
            check_near("the reach in deviations", own, factor, 1e-8);
            CHECK(own > 2.2 && own < 3.5);
            checked++;
        }
        cutline_comparison_free(found);
    }
    CHECK(checked > 130);
}

Test(field_tests, find_no_difference_between_a_model_and_itself)
{
    seeded_scenario(0);
    static const cutline_field fields[] = {FIELD(brier, LOSSES, -1), FIELD(auroc, AREAS, 1),
                                           FIELD(auroc_ovo, HAND_TILL, 1)};
    const cutline_data data = draw_batch((recipe){.rows = 200});
    const double *scores[] = {data.scores, data.scores};
    const cutline_pair *pair = compare(data, scores, 2, testing(fields, 3, 20))->pairs;
    CHECK(pair->tests[0].p_adjusted == 1 && isnan(pair->tests[0].interval.low));
    CHECK(pair->tests[1].p_adjusted == 1 && pair->tests[1].interval.low < 0);
    CHECK(isnan(pair->tests[2].difference) && isnan(pair->tests[2].p_adjusted));
    CHECK(WARNS(pair, ZERO_WIDTH_INTERVAL));
}

/* Where the models are equally good, to cover is not to find a difference. */
static void check_few_cases(const char *setting, population from)
{
    static const cutline_field fields[] = {FIELD(auroc, AREAS, 1), FIELD(auprc, AREAS, 1),
                                           FIELD(metrics.recall, METRICS, 1),
                                           FIELD(metrics.f1, METRICS, 1)};
    const unsigned trials = trials_of(300);
    cutline_options options = testing(fields, countof(fields), 60);
    options.threshold = from.mean[0] / 2 + 0.3;
    const true_values a = true_values_of(&from, 0, options.threshold),
                      b = true_values_of(&from, 1, options.threshold);
    coverage each[] = {{"auroc", a.auroc - b.auroc, 0},
                       {"auprc", a.auprc - b.auprc, 0},
                       {"recall", a.recall - b.recall, 0},
                       {"f1", a.f1 - b.f1, 0}};
    coverage delong = {"DeLong's own", a.auroc - b.auroc, 0};
    FOR_SEEDS (trials) {
        const two_models drawn = draw_models(&from);
        options.seed = seed;
        const cutline_pair *pair = compare(drawn.data, drawn.scores, 2, options)->pairs;
        count_coverage(&delong, pair->interval);
        for (size_t i = 0; i < countof(each); i++)
            count_coverage(&each[i], pair->tests[i].interval);
    }
    check_coverages(setting, &delong, 1, trials, 0, 1);
    check_coverages(setting, each, countof(each), trials, 0.92, 1);
}

#define TEST_SETTING(name, ...)                                                                    \
    Test(paired_coverage, name)                                                                    \
    {                                                                                              \
        check_few_cases(#name, (population){.clusters = __VA_ARGS__});                             \
    }

TEST_SETTING(equal_with_ten_a_class, 20, 1, 0, 0.5, {1.2, 1.2})
TEST_SETTING(equal_with_ten_positives, 200, 1, 0, 0.05, {1.2, 1.2})
TEST_SETTING(equal_and_good, 60, 1, 0, 0.5, {2.7, 2.7})
TEST_SETTING(unequal_with_ten_a_class, 20, 1, 0, 0.5, {1.8, 1})
TEST_SETTING(unequal_with_ten_positives, 200, 1, 0, 0.05, {1.8, 1})
TEST_SETTING(unequal_and_good, 60, 1, 0, 0.5, {3.3, 2.3})
TEST_SETTING(unequal_with_many, 300, 1, 0, 0.4, {1.8, 1.4})
