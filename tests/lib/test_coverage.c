/* The intervals where they are hardest: few cases, and models that are nearly perfect.
 * CUTLINE_TRIALS=5 runs five times the trials, and --verbose prints what docs/uncertainty.md lists.
 */
#include "support/draw.h"

#include <stdlib.h>

/* Negatives are standard normal. Positives are normal too, but for a share that is `hidden` among
 * the negatives. */
typedef struct setting {
    size_t positives, negatives;
    double auroc, spread, hidden;
    double weight_spread; /* the weights are log-normal with this deviation; 0 for none */
    double mean;          /* of the positives, which follows from the rest */
} setting;

typedef struct truth {
    double auprc, f1, threshold;
} truth;

static double above(double z)
{
    return erfc(z / sqrt(2)) / 2;
}

static double recall_at(const setting *at, double threshold)
{
    return at->hidden * above(threshold) +
           (1 - at->hidden) * above((threshold - at->mean) / at->spread);
}

static double mean_for(const setting *at)
{
    double low = 0, high = 30;
    while (high - low > 1e-12) {
        double mean = (low + high) / 2;
        double auroc = at->hidden / 2 + (1 - at->hidden) * above(-mean / hypot(1, at->spread));
        *(auroc < at->auroc ? &low : &high) = mean;
    }
    return low;
}

/* F1 is taken at the population's best threshold. */
static truth truth_of(const setting *at)
{
    constexpr double STEP = 0.004;
    const double positives = (double)at->positives;
    truth found = {};
    for (int i = -3000; i < 6000; i++) {
        double threshold = i * STEP, tp = positives * recall_at(at, threshold);
        double fp = (double)at->negatives * above(threshold), f1 = 2 * tp / (tp + fp + positives);
        found.auprc += (recall_at(at, threshold - STEP / 2) - recall_at(at, threshold + STEP / 2)) *
                       tp / (tp + fp);
        if (f1 > found.f1)
            found = (truth){found.auprc, f1, threshold};
    }
    return found;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The highest of the ascending `steps` that is not above `score`, or the first. */
static double step_below(const double *steps, size_t count, double score)
{
    for (; count > 1; count -= count / 2)
        steps += steps[count / 2] <= score ? count / 2 : 0;
    return *steps;
}

/* Each negative is moved down to just above the next positive, or the threshold. That changes no
 * estimate, and the ties make resampling quick. */
static cutline_data draw_sample(const setting *at, double threshold)
{
    const size_t rows = at->positives + at->negatives, step_count = at->positives + 2;
    cutline_label *labels = SCRATCH(cutline_label, rows);
    double *scores = SCRATCH(double, rows), *weights = SCRATCH(double, rows);
    double *steps = SCRATCH(double, step_count);
    for (size_t row = 0; row < at->positives; row++) {
        labels[row] = 1;
        steps[row] = scores[row] =
            draw_chance(at->hidden) ? draw_normal() : at->mean + at->spread * draw_normal();
    }
    steps[at->positives] = threshold;
    steps[at->positives + 1] = -100;
    qsort(steps, step_count, sizeof *steps, ascending);
    for (size_t row = at->positives; row < rows; row++)
        scores[row] = nextafter(step_below(steps, step_count, draw_normal()), INFINITY);
    for (size_t row = 0; at->weight_spread > 0 && row < rows; row++)
        weights[row] = exp(at->weight_spread * draw_normal());
    return (cutline_data){.rows = rows,
                          .labels = labels,
                          .scores = scores,
                          .weights = at->weight_spread > 0 ? weights : nullptr};
}

static void check_coverage(setting at)
{
    const char *factor = getenv("CUTLINE_TRIALS");
    const unsigned trials = 400 * (factor ? (unsigned)strtoul(factor, nullptr, 10) : 1);
    at.mean = mean_for(&at);
    const truth known = truth_of(&at);
    cutline_options options = cutline_default_options();
    options.parts = CUTLINE_PART(AREAS) | CUTLINE_PART(METRICS) | CUTLINE_PART(INTERVALS) |
                    CUTLINE_PART(BOOTSTRAP);
    options.threshold = known.threshold;
    options.bootstrap = 200;
    /* Weights would make the sample's prevalence vary, which a stratified bootstrap does not see.
     */
    if (at.weight_spread > 0)
        options.prevalence = (double)at.positives / (double)(at.positives + at.negatives);

    static const char *const names[] = {"auroc_delong", "auroc", "auprc", "auprc_trapezoid", "f1"};
    const double values[] = {at.auroc, at.auroc, known.auprc, known.auprc, known.f1};
    double covered[countof(names)] = {};
    FOR_SEEDS (trials) {
        options.seed = seed;
        const cutline_intervals *all =
            evaluate(draw_sample(&at, known.threshold), options)->intervals;
        const cutline_interval found[] = {all->auroc_delong, all->auroc, all->auprc,
                                          all->auprc_trapezoid, all->f1};
        for (size_t i = 0; i < countof(names); i++)
            covered[i] +=
                (found[i].low <= values[i] && values[i] <= found[i].high) / (double)trials;
    }
    cr_log_info("%zu/%zu at %g, spread %g, hidden %g, weights %g: %.1f %.1f %.1f %.1f %.1f",
                at.positives, at.negatives, at.auroc, at.spread, at.hidden, at.weight_spread,
                100 * covered[0], 100 * covered[1], 100 * covered[2], 100 * covered[3],
                100 * covered[4]);
    /* DeLong's own is known to fall short. The rest must reach 93%, less a standard error. */
    const double least = 0.93 - sqrt(0.93 * 0.07 / trials);
    for (size_t i = 1; i < countof(names); i++)
        if (covered[i] < least)
            fail("%s covers %.3f", names[i], covered[i]);
}

#define TEST_SETTING(name, ...)                                                                    \
    Test(hard_coverage, name)                                                                      \
    {                                                                                              \
        check_coverage((setting){.positives = __VA_ARGS__});                                       \
    }

TEST_SETTING(ten_a_class, 10, 10, 0.9, 1)
TEST_SETTING(ten_a_class_nearly_perfect, 10, 10, 0.99, 3)
TEST_SETTING(ten_positives_of_a_weak_model, 10, 1000, 0.7, 1)
TEST_SETTING(ten_positives_some_hidden, 10, 1000, 0.9, 1, 0.1)
TEST_SETTING(ten_positives_nearly_perfect, 10, 1000, 0.99, 1)
TEST_SETTING(rare_positives, 60, 5000, 0.99, 1)
TEST_SETTING(rare_positives_spread_out, 60, 5000, 0.99, 3)
TEST_SETTING(rare_positives_some_hidden, 60, 5000, 0.99, 1, 0.016)
TEST_SETTING(ten_negatives, 100, 10, 0.9, 1)
TEST_SETTING(a_hundred_a_class, 100, 100, 0.9, 3)
TEST_SETTING(uneven_weights, 40, 200, 0.97, 1, .weight_spread = 1)
