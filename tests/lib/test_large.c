/* Batches large enough to be split between threads, with scores that are awkward to sort. */
#include "support/audit.h"
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"
#include "support/runtimes.h"

#include <float.h>
#include <string.h>

enum { ROWS = 300007 };

/* Each turns a row's normal score, higher for positives, into one of some shape. */
typedef double shape(double logit, size_t row);
#define SHAPE(name, expression)                                                                    \
    static double name(double logit, size_t row)                                                   \
    {                                                                                              \
        (void)logit, (void)row;                                                                    \
        return expression;                                                                         \
    }

static double any_finite_double()
{
    double value = NAN;
    while (!isfinite(value))
        memcpy(&value, &(uint64_t){draw_bits()}, sizeof value);
    return value;
}

SHAPE(sigmoid, 1 / (1 + exp(-logit)))
SHAPE(saturated, (float)(1 / (1 + exp(-25 * logit))))
SHAPE(mixed_signs, logit)
SHAPE(signed_zeros, fabs(logit) < 1 ? copysign(0, logit) : logit)
SHAPE(denormals, round(logit * 20000) * DBL_TRUE_MIN)
SHAPE(extremes, fabs(logit) > 2 ? copysign(DBL_MAX, logit) : logit * 1e307)
SHAPE(any_bits, any_finite_double())
SHAPE(all_equal, 0.25)
SHAPE(rising, (double)row / ROWS)
SHAPE(falling, -(double)(row >> 1))
SHAPE(one_huge_tie, row % 50 ? 0.5 : 0.5 + logit * 1e-3)
SHAPE(one_ulp_apart, 0.5 + round(logit * 3000) * 0x1p-54)
SHAPE(one_outlier, row == 12345 ? -1e300 : 1 + round(logit * 1e6) * DBL_EPSILON)
SHAPE(nested_clusters, 1 + ldexp(1 + fabs(logit) / 64, -(int)(row % 45)))
SHAPE(rounded, copysign(round(logit * 100) / 100, logit))
SHAPE(periodic, row % 64 ? sigmoid(logit, row) : 0.125)

static cutline_data draw_shaped(shape *score_of, double positive_share, masses kind)
{
    draw_seed(1);
    cutline_data data = draw_batch((recipe){.rows = ROWS, .masses = kind});
    cutline_label *labels = SCRATCH(cutline_label, ROWS);
    double *scores = SCRATCH(double, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        labels[row] = draw_chance(positive_share);
        scores[row] = score_of(draw_normal() + 1.5 * labels[row] - 0.5, row);
    }
    data.labels = labels;
    data.scores = scores;
    return data;
}

/* Right on one thread, and the same to the last bit on several with narrower instructions, or from
 * an abridged tally. */
static void audit_on_threads(cutline_data data, cutline_options options)
{
    const cutline_report *report = evaluate(data, options);
    audit(report, &data, &options);
    cutline_runtime other = FIVE_THREADS;
    cutline_options brief = options;
    brief.parts = CUTLINE_PART(AREAS) | CUTLINE_PART(RECOMMENDED);
    if (data.task == CUTLINE_BINARY)
        check_figures(report_figures(evaluate_on(&other, data, brief)),
                      without("classes", only("auroc auprc recommended", report_figures(report))),
                      0);
    for (other.instructions = CUTLINE_UP_TO_AVX2; other.instructions <= CUTLINE_BASE_INSTRUCTIONS;
         other.instructions++)
        check_figures(report_figures(evaluate_on(&other, data, options)), report_figures(report),
                      0);
}

#define TEST_SHAPE(name, score_of, positive_share, kind, points)                                   \
    Test(large, name)                                                                              \
    {                                                                                              \
        cutline_options options = cutline_default_options();                                       \
        options.cost_ratio = 3;                                                                    \
        options.max_points = points;                                                               \
        audit_on_threads(draw_shaped(score_of, positive_share, kind), options);                    \
    }

TEST_SHAPE(sigmoid, sigmoid, 0.3, UNIT_MASSES, 256)
TEST_SHAPE(rare_positives, sigmoid, 0.0002, UNIT_MASSES, 32)
TEST_SHAPE(rare_negatives, sigmoid, 0.9998, UNIT_MASSES, 32)
TEST_SHAPE(no_positives, sigmoid, 0, UNIT_MASSES, 256)
TEST_SHAPE(saturated, saturated, 0.3, UNIT_MASSES, 256)
TEST_SHAPE(saturated_with_weights, saturated, 0.3, WEIGHTS, 256)
TEST_SHAPE(mixed_signs_with_counts, mixed_signs, 0.3, COUNTS, CUTLINE_ALL_POINTS)
TEST_SHAPE(signed_zeros, signed_zeros, 0.5, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(denormals, denormals, 0.3, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(extremes, extremes, 0.3, UNIT_MASSES, 256)
TEST_SHAPE(any_bits, any_bits, 0.3, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(all_equal, all_equal, 0.3, UNIT_MASSES, 256)
TEST_SHAPE(rising, rising, 0.3, UNIT_MASSES, 5000)
TEST_SHAPE(falling, falling, 0.3, UNIT_MASSES, 3)
TEST_SHAPE(one_huge_tie, one_huge_tie, 0.3, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(one_ulp_apart, one_ulp_apart, 0.3, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(one_outlier, one_outlier, 0.3, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(nested_clusters, nested_clusters, 0.3, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(rounded, rounded, 0.3, UNIT_MASSES, CUTLINE_ALL_POINTS)
TEST_SHAPE(periodic, periodic, 0.3, UNIT_MASSES, 256)

/* The sorting network has a shape of its own for each power of two. */
Test(large, sizes_around_each_power_of_two)
{
    cutline_options options = cutline_default_options();
    options.max_points = CUTLINE_ALL_POINTS;
    for (size_t power = 16; power <= 8192; power *= 2) {
        for (size_t rows = power - 1; rows <= power + 1; rows++) {
            scenario("%zu rows", rows);
            audit_on_threads(draw_batch((recipe){.rows = rows}), options);
        }
    }
}

/* Few distinct scores are counted rather than sorted, by several threads that must all succeed. */
Test(large, ties_in_every_part_or_only_in_the_first)
{
    for (size_t distinct = 0; distinct <= 50000; distinct += 50000) {
        scenario("%zu distinct scores at the end", distinct);
        cutline_data data = draw_batch((recipe){.rows = 550000, .levels = 100});
        double *scores =
            memcpy(SCRATCH(double, data.rows), data.scores, data.rows * sizeof *scores);
        for (size_t i = 0; i < distinct; i++)
            scores[data.rows - 1 - i] = sigmoid(draw_normal(), i);
        data.scores = scores;
        audit_on_threads(data, cutline_default_options());
    }
}

/* A true bound could still be a useless one. With rare positives the PR curve bends within the top
 * few scores, which evenly spaced points would miss. */
Test(large, default_curves_are_within_a_pixel_or_two)
{
    const double shares[] = {0.3, 0.001};
    for (size_t i = 0; i < countof(shares); i++) {
        scenario("%g positives", shares[i]);
        cutline_data data = draw_shaped(sigmoid, shares[i], UNIT_MASSES);
        const cutline_curves *curves = &evaluate(data, cutline_default_options())->curves;
        CHECK(curves->roc.max_error < 0.004 && curves->pr.max_error < 0.004);
    }
}

Test(large, constrained_objectives)
{
    for (int objective = 0; objective <= CUTLINE_OBJECTIVE_PRECISION; objective++) {
        scenario("objective %d", objective);
        draw_seed(2);
        cutline_options options = cutline_default_options();
        options.objective = (cutline_objective)objective;
        options.min_recall = 0.35;
        options.max_alert_rate = 0.4;
        audit_on_threads(draw_batch((recipe){.rows = 70000}), options);
    }
}

Test(large, multiclass)
{
    recipe plan = {.task = CUTLINE_MULTICLASS, .rows = 30000, .classes = 9, .levels = 1000};
    cutline_options options = cutline_default_options();
    options.top_k = 3;
    audit_on_threads(draw_batch(plan), options);
}

Test(large, multilabel)
{
    recipe plan = {.task = CUTLINE_MULTILABEL, .rows = 90000, .classes = 3, .masses = WEIGHTS};
    audit_on_threads(draw_batch(plan), cutline_default_options());
}
