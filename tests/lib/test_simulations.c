/* Samples from a known population, to see that intervals, tests and floors keep their word.
 * Negatives are normal about -GAP / 2 and positives about GAP / 2, for an AUROC of 0.85. */
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"

#define GAP 1.4657

typedef enum weighting {
    UNWEIGHTED,
    RANDOM_WEIGHTS,
    THINNED_BELOW_ZERO /* a third of the low scores is kept, at three times the weight */
} weighting;

typedef struct design {
    size_t positives, negatives;
    weighting weighting;
    double prevalence;
} design;

static double normal_cdf(double z)
{
    return erfc(-z / sqrt(2)) / 2;
}

static double true_recall(double threshold)
{
    return normal_cdf(GAP / 2 - threshold);
}

static double true_fpr(double threshold)
{
    return normal_cdf(-GAP / 2 - threshold);
}

static double true_precision(double threshold, double prevalence)
{
    double tp = prevalence * true_recall(threshold);
    return tp / (tp + (1 - prevalence) * true_fpr(threshold));
}

static double true_auprc(double prevalence)
{
    double area = 0, step = 0.01;
    for (int i = -800; i < 800; i++)
        area += (true_recall(i * step) - true_recall((i + 1) * step)) *
                true_precision((i + 0.5) * step, prevalence);
    return area;
}

/* The classes' sizes vary as in a real sample, unless a prevalence makes them irrelevant. */
static cutline_data draw_sample(design plan)
{
    size_t drawn = plan.positives + plan.negatives, rows = 0;
    cutline_label *labels = SCRATCH(cutline_label, drawn);
    double *scores = SCRATCH(double, drawn), *weights = SCRATCH(double, drawn);
    for (size_t i = 0; i < drawn; i++) {
        labels[rows] = (isnan(plan.prevalence) ? draw_below(drawn) : i) < plan.positives;
        scores[rows] = draw_normal() + GAP * (labels[rows] - 0.5);
        bool thinned = plan.weighting == THINNED_BELOW_ZERO && scores[rows] < 0;
        weights[rows] =
            plan.weighting == RANDOM_WEIGHTS ? exp(0.6 * draw_normal()) : 1 + 2 * thinned;
        rows += !thinned || draw_chance(1.0 / 3);
    }
    return (cutline_data){.rows = rows,
                          .labels = labels,
                          .scores = scores,
                          .weights = plan.weighting == UNWEIGHTED ? nullptr : weights};
}

static void check_share(const char *what, double share, double least, double most)
{
    if (!(share >= least && share <= most))
        fail("%s: %.3f of the trials, not %g to %g", what, share, least, most);
}

static void check_coverage(design plan, size_t resamples, unsigned trials)
{
    cutline_options options = cutline_default_options();
    options.confidence = 0.95;
    options.threshold = 0;
    options.max_points = 0;
    options.prevalence = plan.prevalence;
    options.bootstrap = resamples;

    double share = isnan(plan.prevalence)
                       ? (double)plan.positives / (double)(plan.positives + plan.negatives)
                       : plan.prevalence;
    double recall = true_recall(0), fpr = true_fpr(0), precision = true_precision(0, share);
    double alert_rate = share * recall + (1 - share) * fpr;
#define TRUTH(field, value, resampled)                                                             \
    {                                                                                              \
        #field, offsetof(cutline_intervals, field), value, resampled                               \
    }
    const struct {
        const char *name;
        size_t offset;
        double value;
        bool resampled;
    } truths[] = {
        TRUTH(auroc, normal_cdf(GAP / sqrt(2)), false),
        TRUTH(recall, recall, false),
        TRUTH(fpr, fpr, false),
        TRUTH(precision, precision, false),
        TRUTH(npv, (1 - share) * (1 - fpr) / (1 - alert_rate), false),
        TRUTH(accuracy, share * recall + (1 - share) * (1 - fpr), false),
        TRUTH(alert_rate, alert_rate, false),
        TRUTH(auprc, true_auprc(share), true),
        TRUTH(auprc_trapezoid, true_auprc(share), true),
        TRUTH(f1, 2 * precision * recall / (precision + recall), true),
    };
#undef TRUTH

    double covered[countof(truths)] = {};
    /* The bootstrap is stratified: it speaks of samples with these very class sizes. */
    plan.prevalence = resamples ? share : plan.prevalence;
    FOR_SEEDS (trials) {
        options.seed = seed;
        const char *intervals = (const char *)evaluate(draw_sample(plan), options)->intervals;
        for (size_t i = 0; i < countof(truths); i++) {
            const cutline_interval *interval = (const void *)(intervals + truths[i].offset);
            covered[i] += interval->low <= truths[i].value && truths[i].value <= interval->high;
        }
    }
    for (size_t i = 0; i < countof(truths); i++)
        if (truths[i].resampled == (resamples > 0))
            check_share(truths[i].name, covered[i] / trials, 0.92, 0.98);
}

#define TEST_COVERAGE(name, resamples, trials, ...)                                                \
    Test(coverage, name)                                                                           \
    {                                                                                              \
        check_coverage((design){__VA_ARGS__}, resamples, trials);                                  \
    }

TEST_COVERAGE(plain, 0, 2000, 100, 150, UNWEIGHTED, NAN)
TEST_COVERAGE(random_weights, 0, 2000, 120, 180, RANDOM_WEIGHTS, NAN)
TEST_COVERAGE(weights_that_follow_the_score, 0, 2000, 200, 300, THINNED_BELOW_ZERO, NAN)
TEST_COVERAGE(lower_prevalence, 0, 2000, 100, 100, UNWEIGHTED, 0.05)
TEST_COVERAGE(even_prevalence_and_weights, 0, 2000, 120, 300, RANDOM_WEIGHTS, 0.5)
TEST_COVERAGE(bootstrap, 200, 800, 100, 100, UNWEIGHTED, NAN)
TEST_COVERAGE(bootstrap_at_a_low_prevalence, 200, 800, 150, 150, UNWEIGHTED, 0.02)
TEST_COVERAGE(bootstrap_with_weights_and_prevalence, 200, 800, 120, 150, RANDOM_WEIGHTS, 0.3)

/* The population is symmetric, so the negative class's area is that of the opposite prevalence. */
Test(coverage, bootstrap_for_a_rare_negative_class)
{
    enum { TRIALS = 500 };
    cutline_options options = cutline_default_options();
    options.prevalence = 0.98;
    options.bootstrap = 200;
    double truth = true_auprc(0.02), covered = 0;
    FOR_SEEDS (TRIALS) {
        options.seed = seed;
        const cutline_report *report =
            evaluate(draw_sample((design){100, 100, UNWEIGHTED, 0.98}), options);
        cutline_interval auprc = report->classes[0].intervals->auprc;
        covered += auprc.low <= truth && truth <= auprc.high;
    }
    check_share("auprc", covered / TRIALS, 0.92, 0.98);
}

/* Two models that see the same signal through noise of their own. */
static void check_size_of_tests(weighting kind)
{
    enum { TRIALS = 2000 };
    double delong = 0, mcnemar = 0;
    cutline_options options = cutline_default_options();
    options.threshold = 0;
    options.max_points = 0;
    FOR_SEEDS (TRIALS) {
        cutline_data data = draw_sample((design){150, 150, kind, NAN});
        double *a = scaled(data.scores, data.rows, 1), *b = scaled(data.scores, data.rows, 1);
        for (size_t row = 0; row < data.rows; row++) {
            a[row] += draw_normal();
            b[row] += draw_normal();
        }
        const cutline_pair *pair = compare(data, (const double *[]){a, b}, 2, options)->pairs;
        delong += pair->p_value < 0.05;
        mcnemar += pair->mcnemar_p_value < 0.05;
    }
    check_share("DeLong rejects", delong / TRIALS, 0.035, 0.065);
    /* An exact test of whole numbers rejects a little less often than it may. */
    if (kind == UNWEIGHTED)
        check_share("McNemar rejects", mcnemar / TRIALS, 0.025, 0.06);
}

Test(simulations, equally_good_models_differ_one_time_in_twenty)
{
    check_size_of_tests(UNWEIGHTED);
}

Test(simulations, equally_good_models_differ_one_time_in_twenty_with_weights)
{
    check_size_of_tests(RANDOM_WEIGHTS);
}

Test(simulations, holdout_cost_is_nearer_the_true_cost)
{
    for (weighting kind = UNWEIGHTED; kind <= RANDOM_WEIGHTS; kind++) {
        cutline_options options = cutline_default_options();
        options.cost_ratio = 5;
        options.bootstrap = 60;
        double truth = 0, fitted = 0, holdout = 0;
        FOR_SEEDS (400) {
            const cutline_report *report =
                evaluate(draw_sample((design){30, 120, kind, NAN}), options);
            double threshold = report->recommended.point.threshold;
            truth += options.cost_ratio * report->positives * (1 - true_recall(threshold)) +
                     report->negatives * true_fpr(threshold);
            fitted += report->recommended.point.cost;
            holdout += report->recommended.holdout_cost;
        }
        CHECK(fitted < 0.9 * truth);
        CHECK(fabs(holdout - truth) < truth - fitted);
    }
}

/* The cost ratio pushes the threshold against the floor, where it is most at risk. */
static double share_that_holds(double min_recall, double max_fpr, double cost_ratio,
                               double assurance)
{
    enum { TRIALS = 1500 };
    cutline_options options = cutline_default_options();
    options.min_recall = min_recall;
    options.max_fpr = max_fpr;
    options.cost_ratio = cost_ratio;
    options.assurance = assurance;
    options.max_points = 0;
    double held = 0, found = 0;
    FOR_SEEDS (TRIALS) {
        const cutline_recommendation *best =
            &evaluate(draw_sample((design){120, 120, UNWEIGHTED, NAN}), options)->recommended;
        double threshold = best->point.threshold;
        found += best->found;
        held +=
            !best->found || !(true_recall(threshold) < min_recall || true_fpr(threshold) > max_fpr);
    }
    CHECK(found > 0.9 * TRIALS);
    return held / TRIALS;
}

Test(simulations, an_assured_floor_holds_as_often_as_promised)
{
    check_share("unassured recall", share_that_holds(0.8, NAN, 0.01, NAN), 0.4, 0.65);
    check_share("recall", share_that_holds(0.8, NAN, 0.01, 0.9), 0.9, 0.97);
    check_share("FPR", share_that_holds(NAN, 0.2, 100, 0.9), 0.9, 0.99);
    check_share("both", share_that_holds(0.6, 0.4, 100, 0.9), 0.9, 1);
}
