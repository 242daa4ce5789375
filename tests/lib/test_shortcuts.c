/* Abridged tallies, gaps, splits, ordered rows and whole keys, at the edges of each. */
#include "support/audit.h"
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"
#include "support/runtimes.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define PART CUTLINE_PART

/* Room for binary rows that a test then fills in. */
typedef struct batch {
    size_t rows;
    cutline_label *labels;
    double *scores;
} batch;

static cutline_data data_of(batch rows)
{
    return (cutline_data){.rows = rows.rows, .labels = rows.labels, .scores = rows.scores};
}

/* Normal scores, with `lead` added to those of the positives, and rounded to `step` unless 0. */
static batch draw_normals(size_t rows, size_t positives, double lead, double step)
{
    const batch drawn = {rows, SCRATCH(cutline_label, rows), SCRATCH(double, rows)};
    for (size_t row = 0; row < rows; row++) {
        drawn.labels[row] = draw_below(rows - row) < positives;
        positives -= drawn.labels[row];
        const double score = draw_normal() + lead * drawn.labels[row];
        drawn.scores[row] = step > 0 ? round(score / step) * step : score;
    }
    return drawn;
}

/* The few parts that need no whole tally, against a report that has one. */
static void check_brief_report(cutline_data data, cutline_options options)
{
    const figure *whole = report_figures(evaluate(data, options));
    cutline_runtime runtime = TWO_THREADS;
    runtime.instructions = (cutline_instructions)draw_below(3);
    options.parts = PART(AREAS) | PART(RECOMMENDED) | PART(METRICS);
    if (data.task == CUTLINE_BINARY)
        whole = without("classes", whole);
    else
        options.parts |= PART(CLASSES) | PART(HAND_TILL) | PART(MICRO_AREAS);
    check_figures(report_figures(evaluate_on(&runtime, data, options)),
                  only("auroc auprc recommended metrics", whole), 0);
}

static void check_both_reports(cutline_data data, cutline_options options)
{
    audit(evaluate(data, options), &data, &options);
    check_brief_report(data, options);
}

Test(shortcuts, any_number_of_positives_with_any_ties)
{
    FOR_SEEDS (300) {
        const size_t rows = (size_t)DRAW_FROM(63, 64, 65, 129, 1023, 1024, 1025, 5000);
        const size_t positives = (size_t)DRAW_FROM(0, 1, 3, 4, 5, 40, 128, 129, 625, 626, 5000);
        const batch drawn = draw_normals(rows, positives, DRAW_FROM(-20, -1, 0, 2, 20),
                                         DRAW_FROM(0, 0, 0.001, 0.02, 1, 100));
        cutline_options options = cutline_default_options();
        options.cost_ratio = DRAW_FROM(1e-6, 1, 30, 1e6);
        check_both_reports(data_of(drawn), options);
    }
}

Test(shortcuts, options_that_change_the_thresholds)
{
    FOR_SEEDS (200) {
        const batch drawn = draw_normals(2000, (size_t)DRAW_FROM(20, 700), DRAW_FROM(-1, 3), 0);
        /* Scores that are all above 1 have their threshold fitted. */
        const double shift = DRAW_FROM(0, 10);
        float *narrow = SCRATCH(float, drawn.rows);
        for (size_t row = 0; row < drawn.rows; row++)
            narrow[row] = (float)(drawn.scores[row] += shift);
        cutline_data data = data_of(drawn);
        if (draw_chance(0.5))
            data = (cutline_data){.rows = data.rows, .labels = data.labels, .scores_f32 = narrow};
        cutline_options options = cutline_default_options();
        options.cost_ratio = DRAW_FROM(0.01, 1, 100);
        options.prevalence = DRAW_FROM(NAN, 1e-4, 0.9);
        options.threshold = DRAW_FROM(NAN, NAN, 0.3);
        options.direction = (cutline_direction)draw_below(2);
        options.transform = draw_chance(0.3) ? CUTLINE_TRANSFORM_SIGMOID : CUTLINE_TRANSFORM_NONE;
        options.objective = draw_chance(0.2) ? CUTLINE_OBJECTIVE_MCC : CUTLINE_OBJECTIVE_COST;
        options.max_fpr = DRAW_FROM(NAN, NAN, NAN, 0.05);
        check_brief_report(data, options);
    }
}

/* Far apart, two clusters leave many cuts to one bin of the search. */
Test(shortcuts, the_most_gaps_and_crowded_ones)
{
    FOR_SEEDS (4) {
        const batch drawn = draw_normals(140'000, (1 << 14) + seed % 2, 1, seed < 2 ? 0 : 1e-4);
        for (size_t row = 0; seed >= 2 && row < drawn.rows; row++)
            drawn.scores[row] = (row % 2 ? 0.5 : 1e-9) * (1 + drawn.scores[row] * 1e-7);
        cutline_options options = cutline_default_options();
        options.cost_ratio = 8;
        check_both_reports(data_of(drawn), options);
    }
}

/* The sieve bins scores as float32, which merges some, and turns others into 0 or infinity. */
Test(shortcuts, gaps_between_scores_of_any_size_and_sign)
{
    FOR_SEEDS (150) {
        const batch drawn =
            draw_normals((size_t)DRAW_FROM(1024, 1087, 6000), (size_t)DRAW_FROM(1, 2, 60, 128),
                         DRAW_FROM(-3, 0, 3), DRAW_FROM(0, 0, 0.01, 1));
        const double scale = DRAW_FROM(1, 1e-9, 1e-44, 1e-300, 2e38, 1e300);
        const double shift = DRAW_FROM(0, 0, 0.5, -0.5), decades = DRAW_FROM(0, 0, 0, 30);
        for (size_t row = 0; row < drawn.rows; row++) {
            const double score = drawn.scores[row];
            drawn.scores[row] = decades > 0 ? pow(10, decades * score) : shift + scale * score;
        }
        cutline_options options = cutline_default_options();
        options.cost_ratio = 20;
        check_brief_report(data_of(drawn), options);
    }
}

/* Only a job with no threads to spare takes so many, for which the sieve has one set of counters.
 */
Test(shortcuts, many_gaps_on_one_thread)
{
    const cutline_data data = data_of(draw_normals(170'000, 20'000, 1, 0));
    cutline_options options = cutline_default_options();
    const figure *whole = only("auroc auprc recommended",
                               without("classes", report_figures(evaluate(data, options))));
    options.parts = PART(AREAS) | PART(RECOMMENDED);
    check_figures(report_figures(evaluate_on(&(cutline_runtime){}, data, options)), whole, 0);
}

/* Saturated scores crowd at both ends, and leave buckets too large for one set of keys. */
Test(shortcuts, float32_scores_in_narrow_entries)
{
    const size_t row_counts[] = {4096, 4097, 32'769, 70'001};
    FOR_SEEDS (4 * countof(row_counts)) {
        const size_t rows = row_counts[seed / 4], shape = seed % 4;
        const batch drawn = draw_normals(rows, rows / 3, 1, 0);
        float *narrow = SCRATCH(float, rows);
        for (size_t row = 0; row < rows; row++) {
            const double score = drawn.scores[row];
            const double shapes[] = {score, 1 / (1 + exp(-30 * score)),
                                     row % 2 ? score * 1e-41 : copysign(0, score),
                                     row % 2 ? -3 + score * 1e-4 : score * 1e37};
            drawn.scores[row] = narrow[row] = (float)shapes[shape];
        }
        const cutline_data data = {.rows = rows, .labels = drawn.labels, .scores_f32 = narrow};
        cutline_options options = cutline_default_options();
        options.max_points = CUTLINE_ALL_POINTS;
        cutline_data widened = data_of(drawn);
        widened.score_type = CUTLINE_FLOAT32;
        audit(evaluate(data, options), &widened, &options);
        check_brief_report(data, options);
    }
}

/* Up to 32,768 rows are split by sign and then by samples, as is a crowded bucket of more. */
Test(shortcuts, scores_that_quicksort_splits)
{
    constexpr size_t SHAPES = 6;
    const size_t row_counts[] = {17, 4097, 7169, 32'768, 40'000};
    FOR_SEEDS (2 * SHAPES * countof(row_counts)) {
        const bool is_narrow = seed % 2;
        const size_t shape = seed / 2 % SHAPES, rows = row_counts[seed / 2 / SHAPES];
        const double least = is_narrow ? FLT_TRUE_MIN : DBL_TRUE_MIN;
        const batch drawn = draw_normals(rows, rows / 3, 1, 0);
        float *narrow = SCRATCH(float, rows);
        for (size_t row = 0; row < rows; row++) {
            const double score = drawn.scores[row];
            /* Too many distinct scores at the start keep the ties from being counted. */
            const double tie = row < 1500 ? score : 0.25;
            const double shapes[] = {score,
                                     tie,
                                     fmin(-fabs(tie), -0.25),
                                     row % 2 ? fabs(score) : copysign(row % 4 ? least : 0, score),
                                     row < 1500 ? score : nextafter(0.25, score),
                                     (double)(row % 32) + score * 1e-3};
            narrow[row] = (float)shapes[shape];
            drawn.scores[row] = is_narrow ? narrow[row] : shapes[shape];
        }
        cutline_data wide = data_of(drawn), data = wide;
        if (is_narrow) {
            data = (cutline_data){.rows = rows, .labels = drawn.labels, .scores_f32 = narrow};
            wide.score_type = CUTLINE_FLOAT32;
        }
        cutline_options options = cutline_default_options();
        options.max_points = CUTLINE_ALL_POINTS;
        const cutline_runtime runtime = {.instructions = (cutline_instructions)draw_below(3)};
        audit(evaluate_on(&runtime, data, options), &wide, &options);
        check_brief_report(data, options);
    }
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

Test(shortcuts, rows_in_order_or_all_but_two)
{
    FOR_SEEDS (48) {
        const size_t rows = seed < 12 ? 70'001 : (size_t)DRAW_FROM(15, 16, 17, 4096, 4097, 7000);
        const batch drawn = draw_normals(rows, rows / 3, 0, DRAW_FROM(0, 0, 1e-4, 5));
        qsort(drawn.scores, rows, sizeof *drawn.scores, rising);
        for (size_t row = 0; seed % 2 && row < rows; row++)
            drawn.scores[row] = -drawn.scores[row];
        if (seed % 3) {
            const size_t row =
                (size_t)DRAW_FROM(0, (double)(rows - 2), floor((double)rows / 2 - 1));
            const double score = drawn.scores[row];
            drawn.scores[row] = drawn.scores[row + 1];
            drawn.scores[row + 1] = score;
        }
        cutline_options options = cutline_default_options();
        options.max_points = CUTLINE_ALL_POINTS;
        check_both_reports(data_of(drawn), options);
    }
}

/* 31 bits and the class fill a key. */
Test(shortcuts, scores_that_differ_in_about_as_many_bits_as_a_key_has)
{
    FOR_SEEDS (60) {
        const unsigned varying = 29 + seed % 5, lowest = (unsigned)DRAW_FROM(0, 1, 18, 29);
        const uint64_t most = (UINT64_C(1) << varying) - 1, sign = draw_bits() << 63;
        const batch drawn = draw_normals((size_t)DRAW_FROM(13, 128, 1000), 6, 0, 0);
        for (size_t row = 0; row < drawn.rows; row++) {
            const uint64_t bits = sign | (row < 4 ? most * (row % 2) : draw_bits() & most)
                                             << lowest;
            memcpy(&drawn.scores[row], &bits, sizeof bits);
        }
        drawn.labels[0] = drawn.labels[1] = 1;
        cutline_options options = cutline_default_options();
        options.max_points = CUTLINE_ALL_POINTS;
        const cutline_data data = data_of(drawn);
        const cutline_runtime runtime = {.instructions = (cutline_instructions)draw_below(3)};
        audit(evaluate_on(&runtime, data, options), &data, &options);
    }
}

/* Each number of classes crosses a limit: of a tile, of rare positives, of a batch of scores, and
 * of tiles enough to share out and to widen. */
Test(shortcuts, many_classes_balanced_or_not)
{
    const size_t class_counts[] = {8, 9, 16, 64, 65, 129, 257};
    FOR_SEEDS (3 * countof(class_counts)) {
        const size_t classes = class_counts[seed / 3];
        const recipe plan = {seed % 3 == 2 ? CUTLINE_MULTILABEL : CUTLINE_MULTICLASS,
                             .rows = (1024 / classes + 1) * classes, classes,
                             .levels = (size_t)DRAW_FROM(0, 20)};
        cutline_data data = draw_batch(plan);
        cutline_label *labels = SCRATCH(cutline_label, data.rows * classes);
        for (size_t i = 0; i < data.rows * classes; i++)
            labels[i] = seed % 3 == 2 ? draw_chance(0.05) : (cutline_label)(i % classes);
        data.labels = seed % 3 ? labels : data.labels;
        cutline_options options = cutline_default_options();
        options.cost_ratio = 20;
        check_both_reports(data, options);
    }
}
