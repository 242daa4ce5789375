/* What an evaluation will take, told from its shape alone. The factors are measured, and
 * tests/lib/test_estimate.c fails if the library outgrows one. */
#include "base/parts.h"
#include "tasks/comparison/test_method.h"

#include <math.h>

typedef struct sizes {
    const cutline_shape *shape;
    const cutline_options *options; /* with `parts` settled */
    double rows, classes, groups;   /* no groups unless they are wanted */
    double columns;                 /* the problems of one class against the rest in one report */
} sizes;

/* The most points that one curve can have, over the whole batch and its groups together. */
static double most_points(const sizes *of, double scores)
{
    double most = (double)of->options->max_points;
    return fmin(most, scores + 1) +
           (of->groups > 0 ? fmin(most * of->groups, scores + of->groups) : 0);
}

static double curve_values(const sizes *of)
{
    constexpr double PER_POINT = 6;
    constexpr double AVERAGED_CURVES = 2;
    if (!CL_WANTS(of->options, ROC_CURVE) && !CL_WANTS(of->options, PR_CURVE))
        return 0;
    if (of->shape->task == CUTLINE_BINARY)
        return PER_POINT * most_points(of, of->rows);
    double of_classes = of->options->class_curves ? of->classes * most_points(of, of->rows) : 0;
    return PER_POINT * (of_classes + AVERAGED_CURVES * most_points(of, of->rows * of->classes));
}

static double targets(const sizes *of)
{
    return CL_WANTS(of->options, POINTS) ? (double)of->options->at_count : 0;
}

/* The operating points, and the curves that are not in the usual report. */
static double extra_values(const sizes *of)
{
    const cutline_options *o = of->options;
    const double most = (double)o->max_points, reports = of->groups + 1;
    double values = 0;
    if (of->shape->task == CUTLINE_BINARY || o->class_curves)
        values = (3 * CL_WANTS(o, GAINS_CURVE) + 4 * CL_WANTS(o, ISOTONIC_CURVE)) *
                     most_points(of, of->rows) +
                 3 * reports *
                     (CL_WANTS(o, HISTOGRAM) * fmin(most, 1024) +
                      CL_WANTS(o, NET_BENEFIT_CURVE) * fmin(most, 234));
    const size_t point =
        sizeof(cutline_target_point) + CL_WANTS(o, BOOTSTRAP) * sizeof(cutline_point_intervals);
    return of->columns * (values + reports * targets(of) * (double)point / sizeof(double));
}

static double table_values(const sizes *of)
{
    constexpr double PER_CLASS = 100;
    double matrix_rows = of->shape->task == CUTLINE_MULTILABEL ? 0 : 2 * of->classes;
    return (of->groups + 1) * of->classes * (matrix_rows + PER_CLASS);
}

static double decision_values(const sizes *of)
{
    constexpr double PER_BANDS = 16;
    constexpr double PER_POINT = 32;
    double each = PER_BANDS * CL_WANTS(of->options, BANDS);
    if (CL_WANTS(of->options, BY_EXPECTED_COST))
        each += PER_POINT + (of->options->cost_matrix ? PER_POINT + 2 * of->classes : 0);
    return (of->groups + 1) * of->columns * each;
}

/* A listed row takes as much as this many numbers, with its place in the heap. */
static double worst_values(const sizes *of)
{
    constexpr double PER_ROW = 8;
    return CL_WANTS(of->options, WORST) ? PER_ROW * fmin((double)of->options->worst, of->rows) : 0;
}

/* Scores that are not probabilities are ranked once more, a class at a time. */
static double worst_bytes_per_row(const sizes *of)
{
    constexpr double PER_RANKED_ROW = 40;
    double labels = of->shape->task == CUTLINE_MULTILABEL ? of->classes : 1;
    return worst_values(of) > 0 ? PER_RANKED_ROW + sizeof(double) * labels : 0;
}

/* Tallies, and with many classes the columns, outlines and micro average. */
static double ranking_bytes_per_row(const sizes *of)
{
    constexpr double PER_SCORE = 30;
    constexpr double PER_COUNT = 16;
    constexpr double PER_WEIGHT = 48;
    constexpr double PER_SCORE_IN_A_ROW = 92;
    constexpr double PER_TILE = 272;
    constexpr double CLASSES_HELD_AT_ONCE = 20; /* multilabel data holds them all */
    const cutline_shape *shape = of->shape;
    if (!shape->scored)
        return shape->task == CUTLINE_MULTILABEL ? 2 * sizeof(cutline_label) * of->classes : 0;
    if (shape->task == CUTLINE_BINARY)
        return PER_SCORE + fmax(PER_WEIGHT * shape->weighted, PER_COUNT * (shape->cases > 0));
    const double tiles = fmin(PER_TILE * (double)shape->threads, sizeof(double) * of->classes);
    return tiles + (PER_SCORE_IN_A_ROW + PER_WEIGHT * shape->weighted) *
                       (shape->task == CUTLINE_MULTILABEL
                            ? of->classes
                            : fmin(of->classes, CLASSES_HELD_AT_ONCE));
}

/* Each tally of money holds the rows of one class, or of both. At worst, every cut may end a band.
 * Several classes may be in hand at once. */
static double cost_bytes_per_row(const sizes *of)
{
    constexpr double PER_COSTED_ROW = 64;
    constexpr double PER_WEIGHT = 24;
    constexpr double PER_BAND_END = 90;
    const cutline_shape *shape = of->shape;
    double tallies = fmin((double)shape->cost_columns, 2);
    double each = tallies * (PER_COSTED_ROW + PER_WEIGHT * shape->weighted) +
                  PER_BAND_END * CL_WANTS(of->options, BANDS);
    return each * fmin(fmax(1, (double)shape->threads), of->columns);
}

/* A transform, a direction and the logistic fit each copy the scores, and groups copy and index
 * every column. */
static double copied_bytes_per_row(const sizes *of)
{
    const cutline_shape *shape = of->shape;
    double scores = shape->scored ? of->columns : 0;
    double labels = (1 + shape->predicted) * (shape->task == CUTLINE_MULTILABEL ? of->classes : 1);
    double row = sizeof(double) *
                     (scores + shape->weighted + (shape->cases > 0) + (double)shape->cost_columns) +
                 sizeof(cutline_label) * labels;
    int copies = (of->options->transform != CUTLINE_TRANSFORM_NONE) +
                 (of->options->direction == CUTLINE_LOWER) + CL_WANTS(of->options, CALIBRATION);
    return scores * copies * sizeof(double) + (of->groups > 0 ? row + sizeof(uint32_t) : 0);
}

/* Upper bounds on the copies and tallies that drift and rows with no label take. */
static double drift_bytes_per_row(const sizes *of)
{
    constexpr double PER_TALLY = 96;
    const double wholes = of->groups > 0 ? 2 : 1, threads = fmax(1, (double)of->shape->threads);
    const bool drifts = of->options->reference || of->options->keep_scores;
    return PER_TALLY * (of->options->keep_scores * wholes * of->columns +
                        drifts * 2 * fmin(threads, of->columns) + of->shape->partly_labelled * 4);
}

/* A row of many cases is drawn case by case, or by a binomial that costs as much as 20 of them. */
static double draws(const sizes *of)
{
    return of->shape->clustered ? 1.5 * of->rows
                                : fmax(of->rows, fmin(of->shape->cases, 20 * of->rows));
}

static double interval_bytes(const sizes *of)
{
    constexpr double PER_WEIGHTED_ROW = 48;
    constexpr double PER_DRAW = 80;
    constexpr double PER_RESAMPLE = 192;
    double threads = fmax(1, (double)of->shape->threads), bytes = 0;
    if (of->shape->weighted && of->options->parts & CL_INTERVAL_PARTS)
        bytes += PER_WEIGHTED_ROW * of->rows * fmin(threads, of->columns);
    if (CL_WANTS(of->options, BOOTSTRAP))
        bytes += threads * (PER_DRAW * (of->shape->clustered ? of->rows : draws(of)) +
                            (PER_RESAMPLE + targets(of) * sizeof(cutline_point_intervals)) *
                                (double)of->options->bootstrap);
    return bytes;
}

static double resampled_scores(const sizes *of)
{
    /* What a resample costs before its first score: 400 ns, where a score takes 7. */
    constexpr double OVERHEAD = 64;
    constexpr double PER_TARGET = 128;
    if (!CL_WANTS(of->options, BOOTSTRAP))
        return 0;
    /* Predictions are resampled apart from the scores, and without weights as four cells. */
    const cutline_shape *shape = of->shape;
    bool predicted = shape->predicted || shape->task == CUTLINE_MULTICLASS;
    double rounds = shape->scored + predicted,
           rounds_by_row = shape->scored + (predicted && (shape->weighted || shape->clustered));
    double per_column = (rounds * OVERHEAD + targets(of) * PER_TARGET) * (of->groups + 1) +
                        rounds_by_row * draws(of) * (of->groups > 0 ? 2 : 1);
    return (double)of->options->bootstrap * of->columns * per_column;
}

/* Each thread sums one problem's rows by cluster. */
static double cluster_bytes(const sizes *of)
{
    constexpr double PER_ROW = 28;
    constexpr double PER_SUMMED_ROW = 64;
    const double threads = fmin(fmax(1, (double)of->shape->threads), of->columns + of->groups);
    return of->shape->clustered ? of->rows * (PER_ROW + PER_SUMMED_ROW * threads) : 0;
}

/* Resamples that are evaluated again, for some fields of each of a number of reports. */
typedef struct reevaluation {
    double resamples, fields, reports;
    cutline_parts parts;
} reevaluation;

static reevaluation of_averages(const sizes *of)
{
    constexpr double FIELDS = 18;
    const cutline_parts areas = CUTLINE_PART(AREAS) | CUTLINE_PART(MICRO_AREAS);
    const cutline_parts parts = CUTLINE_PART(METRICS) | (of->columns > 1 ? areas : 0);
    if (!CL_WANTS(of->options, AVERAGE_INTERVALS))
        return (reevaluation){};
    return (reevaluation){(double)of->options->bootstrap, FIELDS, of->groups + 1,
                          of->options->parts & parts};
}

static reevaluation of_tests(const sizes *of)
{
    const cutline_options *options = of->options;
    const cutline_shape *shape = of->shape;
    /* Only the scores tell whether a threshold that is not set will be fitted. */
    const bool given = !isnan(options->threshold) || options->thresholds;
    const bool unfitted = given || shape->predicted || shape->task == CUTLINE_MULTICLASS;
    reevaluation work = {.reports = 1};
    for (size_t i = 0; i < options->test_count; i++) {
        const cutline_field *field = &options->tests[i];
        if (cl_test_method_for(field, options, shape->task, unfitted && !shape->weighted).kind ==
            CL_BY_BOOTSTRAP) {
            work.fields++;
            work.parts |= field->parts;
        }
    }
    work.resamples = work.fields > 0 ? (double)cl_test_resamples(options) : 0;
    return work;
}

/* Each part is one pass over the scores, and a row with a count is drawn by a binomial. */
static double reevaluated_scores(const sizes *of, reevaluation work)
{
    constexpr double PER_CLASS = 64;
    const cutline_shape *shape = of->shape;
    const double passes =
        shape->scored ? __builtin_popcountll(work.parts & ~CUTLINE_PART(CLASSES)) : 0;
    const double per_row = (shape->cases > 0 && !shape->clustered ? 12 : 0.5) +
                           of->columns * (passes + 0.25) * (shape->weighted ? 2 : 1);
    const double matrix = shape->task == CUTLINE_MULTICLASS ? of->classes * of->classes : 0;
    return work.resamples * (work.reports * (PER_CLASS * (of->classes + 2) + matrix + work.fields) +
                             fmin(work.reports, 2) * of->rows * per_row);
}

/* The rankings, and what each thread takes to evaluate a resample. */
static double reevaluation_bytes(const sizes *of, reevaluation work)
{
    constexpr double PER_RANKED_SCORE = 24;
    constexpr double PER_DRAWN_ROW = 48;
    if (work.resamples == 0)
        return 0;
    const double threads = fmax(1, (double)of->shape->threads);
    const double at_once = fmin(threads, work.reports);
    const double table = of->classes * (sizeof(cutline_class) + 2 * sizeof(double) * of->classes);
    return at_once * work.resamples * (work.fields + 1) * sizeof(double) +
           of->rows * of->columns * PER_RANKED_SCORE * of->shape->scored +
           threads * (table + of->rows * (PER_DRAWN_ROW + ranking_bytes_per_row(of)));
}

cutline_estimate cutline_estimate_evaluation(const cutline_shape *shape,
                                             const cutline_options *options)
{
    constexpr double FIXED_BYTES = 256 << 10;
    constexpr double BYTES_PER_CLASS = 1 << 10;
    constexpr double BYTES_PER_REPORT = 2 << 10;
    cutline_options settled = options ? *options : cutline_default_options();
    for (size_t i = 0; i < settled.test_count; i++)
        settled.parts |= settled.tests[i].parts;
    settled.parts = cl_parts_to_compute(&settled, shape->scored);
    const bool binary = shape->task == CUTLINE_BINARY;
    const sizes of = {shape,
                      &settled,
                      .rows = (double)shape->rows,
                      .classes = binary ? 2 : (double)shape->classes,
                      .groups = CL_WANTS(&settled, GROUPS) ? (double)shape->group_count : 0,
                      .columns = binary ? 1 : (double)shape->classes};
    const double values = table_values(&of) + decision_values(&of) + curve_values(&of) +
                          extra_values(&of) + worst_values(&of);
    const double report_bytes = sizeof(double) * values +
                                (of.groups + 1) * (BYTES_PER_REPORT + BYTES_PER_CLASS * of.classes);
    const reevaluation averages = of_averages(&of), tests = of_tests(&of);
    return (cutline_estimate){
        .bytes = FIXED_BYTES + report_bytes + interval_bytes(&of) + cluster_bytes(&of) +
                 reevaluation_bytes(&of, averages) + reevaluation_bytes(&of, tests) +
                 of.rows * (ranking_bytes_per_row(&of) + cost_bytes_per_row(&of) +
                            copied_bytes_per_row(&of) + drift_bytes_per_row(&of) +
                            worst_bytes_per_row(&of)),
        .report_values = values,
        .resampled_scores = resampled_scores(&of) + reevaluated_scores(&of, averages) +
                            reevaluated_scores(&of, tests),
    };
}
