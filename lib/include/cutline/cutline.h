/* cutline: exact classifier metrics and cost-based thresholds.
 *
 *     cutline_data data = {.rows = 4, .labels = labels, .scores = scores};
 *     cutline_options options = cutline_default_options();
 *     options.cost_ratio = 10;
 *
 *     cutline_report *report;
 *     cutline_error error;
 *     if (cutline_evaluate(&data, &options, NULL, &report, &error) == CUTLINE_OK) {
 *         use(report->auroc, report->recommended.point.threshold);
 *         cutline_report_free(report);
 *     }
 *
 * Throughout:
 * - A row is called positive when score >= threshold. CUTLINE_LOWER reverses that, and with it
 *   all that is said here of higher and lower thresholds.
 * - NaN means "not set" in options and "undefined" in results.
 * - Every function is reentrant. The library keeps no state, does no I/O, starts no thread,
 *   never aborts, and neither changes nor keeps its inputs.
 * - Results do not depend on the number of threads.
 */
#ifndef CUTLINE_CUTLINE_H
#define CUTLINE_CUTLINE_H

#include "rates.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define CUTLINE_API __attribute__((visibility("default")))
#else
#define CUTLINE_API
#endif

/* ---- Input ---------------------------------------------------------------------------------- */

typedef enum cutline_task { CUTLINE_BINARY, CUTLINE_MULTICLASS, CUTLINE_MULTILABEL } cutline_task;

/* The index of a class. In binary and multilabel data, 1 is positive and 0 negative. */
typedef uint16_t cutline_label;
#define CUTLINE_MAX_CLASSES 65535
#define CUTLINE_MAX_VALUES 4000000000U

/* In multilabel `labels`: this class is not known for this row, so the cell counts only for drift.
 * Other tasks take it under `partly_labelled`. */
#define CUTLINE_NO_LABEL 0xFFFF

/* The type that a model gave its scores in. */
typedef enum cutline_score_type {
    CUTLINE_FLOAT64,
    CUTLINE_FLOAT32,
    CUTLINE_FLOAT16,
    CUTLINE_BFLOAT16
} cutline_score_type;

/* Borrowed columns. `labels` is required, with scores or predictions or both; leave the rest NULL.
 * Matrices are row-major, and hold at most CUTLINE_MAX_VALUES values.
 *
 *                  labels, predictions    scores
 *     binary       rows                   rows
 *     multiclass   rows                   rows x classes
 *     multilabel   rows x classes         rows x classes
 */
typedef struct cutline_data {
    cutline_task task;
    size_t rows;
    size_t classes; /* ignored for binary data */
    const cutline_label *labels;
    const cutline_label *predictions;
    const double *scores;    /* finite; higher is more positive */
    const float *scores_f32; /* in place of `scores` */
    const double *weights;   /* how much a row matters, 0 or more; adds no cases */
    const double *counts;    /* how many identical cases a row stands for, a whole number */
    const uint32_t *groups;  /* each below `group_count` */
    size_t group_count;
    /* Set this if the scores were widened on their way here; `scores_f32` implies float32.
     * A given threshold is rounded to this type before it is compared with them. */
    cutline_score_type score_type;
    /* Any numbers. Rows with the same one, such as a patient's, may be alike, so intervals and
     * tests take them as one case. Estimates do not change. */
    const uint32_t *clusters;
    /* What each row costs if it is missed, falsely flagged or caught, from 0 to 1e100. Each takes
     * the place of the option of its name. With many classes, it holds for each against the rest.
     */
    const double *miss_costs, *false_alarm_costs, *hit_costs;
    /* Lets a binary or multiclass label be CUTLINE_NO_LABEL. Such a row counts for drift, and in
     * binary data for the histogram and the operating points' alert rates. Not in a comparison. */
    bool partly_labelled;
} cutline_data;

/* One model's columns in a comparison, as in cutline_data: scores or predictions or both. */
typedef struct cutline_model {
    const double *scores;
    const float *scores_f32;
    const cutline_label *predictions;
    cutline_score_type score_type;
} cutline_model;

typedef enum cutline_transform {
    CUTLINE_TRANSFORM_NONE,
    CUTLINE_TRANSFORM_SOFTMAX, /* over each row; not for binary data */
    CUTLINE_TRANSFORM_SIGMOID
} cutline_transform;

/* Which scores are positive, after any transform. Lower ones never count as probabilities. */
typedef enum cutline_direction { CUTLINE_HIGHER, CUTLINE_LOWER } cutline_direction;

typedef enum cutline_target_kind {
    CUTLINE_AT_THRESHOLD,
    CUTLINE_AT_RECALL, /* the highest cut that reaches it */
    /* The rest take the most recall that keeps the bound, at the highest cut that has it. */
    CUTLINE_AT_FPR,
    CUTLINE_AT_PRECISION,
    CUTLINE_AT_ALERT_RATE,
    CUTLINE_AT_ALERTS /* tp + fp */
} cutline_target_kind;

/* Where an operating point is wanted, such as {CUTLINE_AT_FPR, 0.01}. */
typedef struct cutline_target {
    cutline_target_kind kind;
    double value;
} cutline_target;
#define CUTLINE_MAX_TARGETS 1000

typedef enum cutline_objective {
    CUTLINE_OBJECTIVE_COST,
    CUTLINE_OBJECTIVE_F_BETA,
    CUTLINE_OBJECTIVE_YOUDEN,
    CUTLINE_OBJECTIVE_MCC,
    CUTLINE_OBJECTIVE_RECALL,
    CUTLINE_OBJECTIVE_PRECISION
} cutline_objective;

/* A set of a report's parts, such as CUTLINE_PART(AREAS) | CUTLINE_PART(RECOMMENDED). A call
 * computes the wanted parts and those that they need, and leaves the rest NaN, NULL or empty. */
typedef uint64_t cutline_parts;
#define CUTLINE_PART(name) ((cutline_parts)1 << CUTLINE_PART_INDEX_##name)
#define CUTLINE_ALL_PARTS UINT64_MAX

/* X(name, whether it is wanted by default, the parts above it that it needs). */
#define CUTLINE_PARTS(X)                                                                           \
    /* auroc, auprc and auprc_trapezoid; with many classes, each class's and their means */        \
    X(AREAS, true, 0)                                                                              \
    /* metrics, the confusion matrices, and all else that follows from the predictions */          \
    X(METRICS, true, 0)                                                                            \
    X(RECOMMENDED, true, 0)                                                                        \
    /* log_loss, brier and ece */                                                                  \
    X(LOSSES, true, 0)                                                                             \
    /* These two keep the recommended point. */                                                    \
    X(ROC_CURVE, true, CUTLINE_PART(RECOMMENDED))                                                  \
    X(PR_CURVE, true, CUTLINE_PART(RECOMMENDED))                                                   \
    X(COST_CURVE, true, 0)                                                                         \
    X(CALIBRATION_CURVE, true, 0)                                                                  \
    X(GAINS_CURVE, false, CUTLINE_PART(RECOMMENDED))                                               \
    X(HISTOGRAM, false, CUTLINE_PART(RECOMMENDED))                                                 \
    X(NET_BENEFIT_CURVE, false, 0)                                                                 \
    X(ISOTONIC_CURVE, false, 0)                                                                    \
    /* The cost table's deploy_threshold and logit_threshold. */                                   \
    X(COST_THRESHOLDS, false, CUTLINE_PART(COST_CURVE))                                            \
    X(POINTS, true, 0)                                                                             \
    X(SEPARATION, false, CUTLINE_PART(AREAS))                                                      \
    X(CALIBRATION, false, 0)                                                                       \
    /* Multiclass: the top label's ece, and kappa_quadratic. */                                    \
    X(TOP_LABEL, false, 0)                                                                         \
    X(KAPPA_QUADRATIC, false, CUTLINE_PART(METRICS))                                               \
    /* auroc_ovo */                                                                                \
    X(HAND_TILL, true, 0)                                                                          \
    /* The micro average's areas, and those of its curves that are wanted. */                      \
    X(MICRO_AREAS, true, 0)                                                                        \
    /* bands, if `review_cost` is set */                                                           \
    X(BANDS, true, 0)                                                                              \
    X(BY_EXPECTED_COST, false, 0)                                                                  \
    /* the rows that the option `worst` asks for */                                                \
    X(WORST, true, 0)                                                                              \
    /* Each of the rest extends the wanted parts: to the macro average's curves, */                \
    X(MACRO_CURVES, true, 0)                                                                       \
    /* to each class's own recommendation, curves and intervals, and to each group, */             \
    X(CLASSES, true, 0)                                                                            \
    X(GROUPS, true, 0)                                                                             \
    X(AT_RECOMMENDED, true,                                                                        \
      CUTLINE_PART(RECOMMENDED) | CUTLINE_PART(CLASSES) | CUTLINE_PART(GROUPS))                    \
    /* and to the intervals that `confidence` gives in closed form, or that `bootstrap` gives. */  \
    X(INTERVALS, true, 0)                                                                          \
    X(BOOTSTRAP, true, 0)                                                                          \
    /* With `bootstrap`, the intervals of the wanted averages over classes. */                     \
    X(AVERAGE_INTERVALS, false, CUTLINE_PART(BOOTSTRAP))

typedef enum cutline_part_index {
#define CUTLINE_ENUMERATE(name, by_default, needs) CUTLINE_PART_INDEX_##name,
    CUTLINE_PARTS(CUTLINE_ENUMERATE)
#undef CUTLINE_ENUMERATE
        CUTLINE_PART_COUNT
} cutline_part_index;

typedef enum cutline_holder {
    CUTLINE_IN_REPORT,
    CUTLINE_IN_CLASS,
    CUTLINE_IN_POINT
} cutline_holder;

/* A double in a report, such as {offsetof(cutline_report, auprc), CUTLINE_PART(AREAS), 1}. */
typedef struct cutline_field {
    size_t offset;         /* into the holder */
    cutline_parts parts;   /* those that compute it */
    int sense;             /* 1 if more is better, -1 if less is, and 0 if neither */
    cutline_holder holder; /* the report itself, or one of its classes or points */
    size_t index;          /* of that class or point */
} cutline_field;

#define CUTLINE_TEST_RESAMPLES 1000 /* unless `bootstrap` is set */

#define CUTLINE_ALL_POINTS SIZE_MAX
#define CUTLINE_NO_BASELINE SIZE_MAX
#define CUTLINE_MIN_POINTS 3 /* both ends and the recommended point */

typedef struct cutline_report cutline_report;

/* Start from cutline_default_options(). An option that cannot apply to the data is an error. */
typedef struct cutline_options {
    double cost_ratio; /* cost of a false negative / cost of a false positive; default 1 */
    double prevalence; /* binary: share of positives to rescale the classes to */
    /* Binary and multilabel: where `metrics` are taken. When not set, they come from the
     * predictions; else from 0.5 if all scores lie in [0, 1]; else from the least-cost cut. */
    double threshold;
    const double *cost_ratios; /* one per class, in place of `cost_ratio`; not binary */
    const double *thresholds;  /* in place of `threshold`: one per label, or per binary model */
    double beta;               /* for f_beta; default 1 */
    cutline_transform transform;
    cutline_direction direction;

    const cutline_target *at; /* each gives one of the `points` */
    size_t at_count;
    double partial_fpr; /* where partial_auroc ends; default 0.1 */

    cutline_objective objective;
    double min_recall, min_precision, max_fpr, max_alert_rate;
    double assurance; /* probability that `min_recall` and `max_fpr` hold on new data */

    size_t top_k;      /* multiclass with scores; 0 for none */
    double confidence; /* level of the intervals; 0.95 when not set and `bootstrap` is */
    size_t bootstrap;  /* resamples */
    uint64_t seed;

    size_t max_points; /* per ROC or PR curve: 0 (no curves), 3 or more, or CUTLINE_ALL_POINTS */
    bool class_curves; /* false keeps only the averaged curves of many classes; default true */

    size_t worst;    /* how many of the rows that are most wrong to list; 0 for none */
    size_t baseline; /* the model that each other is paired with, or CUTLINE_NO_BASELINE */

    cutline_parts parts; /* what to compute; by default, those so marked in CUTLINE_PARTS */

    const cutline_field *tests; /* in a comparison: what to test in each pair */
    size_t test_count;

    /* Costs in money, from 0 to 1e100, in place of `cost_ratio`. Once one is set, here or as a
     * column, the others default to 1, 1 and 0. */
    double miss_cost, false_alarm_cost, hit_cost;
    double review_cost;        /* of a row that a person decides; adds `bands` */
    double max_review_rate;    /* the greatest share of the cases that may be reviewed */
    const double *cost_matrix; /* multiclass: classes x classes, true class by row; 0 to 1e100 */

    bool keep_scores; /* in the report, so that it can be a later one's `reference` */
    /* Adds `drift`. It must have the same task, classes, transform and direction. */
    const cutline_report *reference;
    /* For each group, the same one in the reference, or CUTLINE_NO_GROUP. If this is NULL, each
     * group is held against all of the reference. */
    const size_t *reference_groups;
} cutline_options;

/* Which x86 vector instructions a call may choose at run time. The results are the same. */
typedef enum cutline_instructions {
    CUTLINE_ALL_INSTRUCTIONS,
    CUTLINE_UP_TO_AVX2,
    CUTLINE_BASE_INSTRUCTIONS
} cutline_instructions;

/* What the caller lends to a call. Any function may be NULL, and so may the whole runtime:
 * the defaults are malloc, the calling thread, and running to the end. With `parallel_for`,
 * the other two are called from its threads. */
typedef struct cutline_runtime {
    void *context;
    /* As realloc, except that a size of 0 frees `block` and returns NULL. */
    void *(*reallocate)(void *context, void *block, size_t size);
    /* Runs task(argument, i) for each i below `count`, in any order and on any threads, and
     * returns when all are done. A task never calls it again. */
    void (*parallel_for)(void *context, size_t count, void (*task)(void *argument, size_t index),
                         void *argument);
    /* Polled between steps, so it should be cheap. True ends the call with CUTLINE_CANCELLED. */
    bool (*cancelled)(void *context);
    cutline_instructions instructions;
} cutline_runtime;

/* ---- Errors and warnings -------------------------------------------------------------------- */

typedef enum cutline_status {
    CUTLINE_OK,
    CUTLINE_INVALID_OPTION,
    CUTLINE_INVALID_DATA,
    CUTLINE_OUT_OF_MEMORY,
    CUTLINE_CANCELLED
} cutline_status;

#define CUTLINE_NO_ROW SIZE_MAX

/* The strings are static. */
typedef struct cutline_error {
    const char *field;   /* the option or column at fault, such as "weights"; or NULL */
    const char *message; /* continues the field's name: "must be 0 or more" */
    size_t row;          /* or CUTLINE_NO_ROW */
} cutline_error;

/* X(name, code, the parts that it concerns, message). A warning is raised only if one of those
 * parts is wanted. In a class's entry, "positive" means that class. */
#define CUTLINE_WARNINGS(X)                                                                        \
    X(NO_POSITIVES, "no_positives", CUTLINE_ALL_PARTS,                                             \
      "No row is positive, so recall and the areas are undefined.")                                \
    X(NO_NEGATIVES, "no_negatives", CUTLINE_ALL_PARTS,                                             \
      "No row is negative, so specificity and AUROC are undefined.")                               \
    X(NONE_CALLED_POSITIVE, "none_called_positive", CUTLINE_PART(METRICS),                         \
      "No row is called positive in metrics, so precision and MCC are undefined.")                 \
    X(NONE_CALLED_NEGATIVE, "none_called_negative", CUTLINE_PART(METRICS),                         \
      "No row is called negative in metrics, so NPV and MCC are undefined.")                       \
    X(UNUSED_CLASS, "unused_class", CUTLINE_ALL_PARTS,                                             \
      "The class is in neither labels nor predictions, so it is left out of the averages.")        \
    X(EMPTY_GROUP, "empty_group", CUTLINE_ALL_PARTS,                                               \
      "Every row has weight 0, so nothing is defined.")                                            \
    X(WORSE_THAN_CHANCE, "worse_than_chance", CUTLINE_PART(AREAS) | CUTLINE_PART(SEPARATION),      \
      "AUROC is under 0.5. Check the positive class, and that `direction=lower` is set if, and "   \
      "only if, lower scores mean more positive.")                                                 \
    X(NOT_PROBABILITIES, "not_probabilities",                                                      \
      CUTLINE_PART(LOSSES) | CUTLINE_PART(CALIBRATION_CURVE) | CUTLINE_PART(CALIBRATION) |         \
          CUTLINE_PART(NET_BENEFIT_CURVE) | CUTLINE_PART(TOP_LABEL),                               \
      "The scores are not probabilities, so log loss, Brier score and calibration are undefined.") \
    X(NOT_NORMALISED, "not_normalised", CUTLINE_PART(LOSSES),                                      \
      "Some rows of scores do not sum to 1, so log loss and Brier score are undefined.")           \
    X(THRESHOLD_FITTED, "threshold_fitted", CUTLINE_PART(METRICS),                                 \
      "The scores have no usual cut, so metrics are taken at the least-cost threshold. It was "    \
      "fitted to these rows and flatters them; set `threshold` to choose your own.")               \
    X(RECOMMENDS_NOBODY, "recommends_nobody",                                                      \
      CUTLINE_PART(RECOMMENDED) | CUTLINE_PART(AT_RECOMMENDED),                                    \
      "The best cut calls no row positive, so its precision and MCC are undefined.")               \
    X(RECOMMENDS_EVERYBODY, "recommends_everybody",                                                \
      CUTLINE_PART(RECOMMENDED) | CUTLINE_PART(AT_RECOMMENDED),                                    \
      "The best cut calls every row positive, so its NPV and MCC are undefined.")                  \
    X(NO_RECOMMENDATION, "no_recommendation",                                                      \
      CUTLINE_PART(RECOMMENDED) | CUTLINE_PART(AT_RECOMMENDED),                                    \
      "No threshold meets the constraints and has a defined objective.")                           \
    X(TOO_FEW_TO_ASSURE, "too_few_to_assure",                                                      \
      CUTLINE_PART(RECOMMENDED) | CUTLINE_PART(AT_RECOMMENDED),                                    \
      "There are too few cases for any threshold to carry this assurance.")                        \
    X(FEW_CASES, "few_cases", CUTLINE_PART(INTERVALS) | CUTLINE_PART(BOOTSTRAP),                   \
      "A class has under 50 cases or clusters, so intervals are rough, and DeLong's runs narrow.") \
    X(NO_MCNEMAR, "no_mcnemar", CUTLINE_PART(METRICS),                                             \
      "McNemar's test is left out: it needs a threshold chosen in advance, and no weights.")       \
    X(ZERO_WIDTH_INTERVAL, "zero_width_interval",                                                  \
      CUTLINE_PART(INTERVALS) | CUTLINE_PART(BOOTSTRAP),                                           \
      "An interval is left out because these rows show no variation to estimate it from.")         \
    X(NO_LABELS, "no_labels", CUTLINE_ALL_PARTS,                                                   \
      "No row has a label, so only drift, the histogram and alert rates are defined.")

typedef enum cutline_warning {
#define CUTLINE_ENUMERATE(name, code, parts, message) CUTLINE_WARN_##name,
    CUTLINE_WARNINGS(CUTLINE_ENUMERATE)
#undef CUTLINE_ENUMERATE
        CUTLINE_WARNING_COUNT
} cutline_warning;

/* A set of warnings: bit w stands for cutline_warning w. */
typedef uint32_t cutline_warnings;

/* ---- Results -------------------------------------------------------------------------------- */

typedef struct cutline_interval {
    double low, high;
} cutline_interval;

/* An operating point. The four cells are sums of weight x count. */
typedef struct cutline_point {
    double threshold; /* NaN where the calls come from predictions or the arg-max */
    double tp, fp, fn, tn;
    double cost; /* cost_ratio x fn + fp, or the sum of the costs in money */
#define CUTLINE_DECLARE(name, ...) double name;
    CUTLINE_RATES(CUTLINE_DECLARE) /* precision, recall and the rest: see rates.h */
#undef CUTLINE_DECLARE
    double f_beta;
} cutline_point;

typedef struct cutline_recommendation {
    bool found; /* false without scores, or when no cut meets the constraints */
    cutline_point point;
    /* The one to put into production: a short decimal that predicts as point.threshold does, with
     * room on both sides where there is any. NaN under a transform if no probability does. */
    double deploy_threshold;
    double logit_threshold; /* the same cut in log-odds; NaN without a transform */
    /* NaN under a column of costs or a cost of hits, as are `slope` and `cost_ratio_range`. */
    double cost_ratio;
    double slope; /* of the line of equal cost on the ROC plot */
    /* Where this cut stays the cheapest allowed one; `high` may be infinite. NaN for objectives
     * other than cost. */
    cutline_interval cost_ratio_range;
    double next_lower_score;    /* NaN when every row is called positive */
    double holdout_cost;        /* with `bootstrap`: out-of-bag cost, scaled to all rows */
    cutline_interval stability; /* with `bootstrap`: how far the threshold moved */
    /* With `assurance`: the fewest cases that could carry it; 0 where no floor needs them. */
    double positives_needed, negatives_needed;
    double savings; /* 1 - cost / the lesser cost of calling all rows positive, or none */
} cutline_recommendation;

/* The cheapest way to pass the rows that score below `low`, act on those from `high` up, and have
 * the rest reviewed. The two are equal where no review pays. */
typedef struct cutline_bands {
    double low, high;
    double deploy_low, deploy_high; /* as a recommendation's `deploy_threshold` */
    double logit_low, logit_high;   /* the same cuts in log-odds; NaN without a transform */
    double cost;
    double rows_passed, rows_reviewed, rows_acted; /* sums of weight x count */
    double review_rate;
    double fp, fn; /* the errors that no review catches */
} cutline_bands;

/* Of an operating point whose cut each resample finds anew. `high` may be infinite. */
typedef struct cutline_point_intervals {
    cutline_interval threshold, cost;
#define CUTLINE_DECLARE(name, ...) cutline_interval name;
    CUTLINE_RATES(CUTLINE_DECLARE)
#undef CUTLINE_DECLARE
    cutline_interval f_beta;
} cutline_point_intervals;

/* The operating point for one of the options' targets. */
typedef struct cutline_target_point {
    bool found; /* false when no cut meets the target */
    cutline_target target;
    cutline_point point;
    double deploy_threshold, logit_threshold; /* as in a recommendation */
    const cutline_point_intervals *intervals; /* NULL without `bootstrap`, or unless found */
} cutline_target_point;

/* How far apart the scores of the two classes lie. */
typedef struct cutline_separation {
    double ks;            /* the largest recall - FPR */
    double gini;          /* 2 x AUROC - 1 */
    double eer;           /* where the ROC line crosses FPR = FNR */
    double partial_auroc; /* up to `partial_fpr`, scaled so that chance is 0.5 and the best 1 */
} cutline_separation;

/* Whether the probabilities can be trusted, with no bins. */
typedef struct cutline_calibration_fit {
    double slope; /* of the logistic regression on the log-odds; NaN unless the classes overlap */
    double intercept;                                   /* of the same with its slope held at 1 */
    double miscalibration, discrimination, uncertainty; /* brier = first - second + third */
} cutline_calibration_fit;

/* How the scores differ from those of a reference, and what its threshold does now. */
typedef struct cutline_drift {
    double psi; /* the population stability index, on the reference's deciles */
    double ks;  /* the largest gap between the two distribution functions */
    /* The rest is NaN if the reference recommends nothing. */
    double threshold; /* that it recommends */
    double alert_rate, reference_alert_rate;
    double cost;   /* of that threshold, on the rows that have a label */
    double regret; /* `cost` minus that of the threshold that is recommended now */
} cutline_drift;

/* From the highest threshold to the lowest. No points where the curve is undefined. */
typedef struct cutline_curve {
    size_t points;
    const double *threshold; /* NULL in an averaged curve */
    const double *x, *y;     /* ROC: FPR, TPR. PR: recall, precision. Gains: alert rate, recall. */
    double max_error;        /* no dropped point is farther than this from the kept polyline */
} cutline_curve;

/* Row i is the least-cost cut for ratios above min_cost_ratio[i], up to and including the next. */
typedef struct cutline_cost_table {
    size_t points;
    const double *min_cost_ratio, *threshold, *fp, *fn;
    const double *deploy_threshold, *logit_threshold; /* as in a recommendation; or NULL */
} cutline_cost_table;

#define CUTLINE_CALIBRATION_BINS 10

/* The bins [0, 0.1], (0.1, 0.2] ... (0.9, 1] that hold a row, in that order. */
typedef struct cutline_calibration {
    size_t points;
    const double *mean_score, *positive_rate, *support;
} cutline_calibration;

/* Bin i holds the rows that threshold[i] calls positive and threshold[i - 1] does not, so the sums
 * of the bins up to i are its tp and fp. The first is empty, and the last ends the rows. */
typedef struct cutline_histogram {
    size_t points;
    const double *threshold, *positives, *negatives;
    const double *unlabelled; /* NULL if every row has a label */
} cutline_histogram;

/* The decision curve: (tp - fp x t / (1 - t)) / total at each threshold t, and the same where every
 * row is called positive. */
typedef struct cutline_net_benefit {
    size_t points;
    const double *threshold, *net_benefit, *treat_all;
} cutline_net_benefit;

/* The isotonic regression of the labels on the scores. Step i holds the scores from first_score[i]
 * down to threshold[i]. Beyond `max_points`, neighbouring steps are pooled. */
typedef struct cutline_isotonic {
    size_t points;
    const double *first_score, *threshold, *positive_rate, *support;
} cutline_isotonic;

typedef struct cutline_curves {
    cutline_curve roc, pr;
    cutline_cost_table cost;
    cutline_calibration calibration;
    cutline_curve gains;
    cutline_histogram histogram;
    cutline_net_benefit net_benefit;
    cutline_isotonic isotonic;
} cutline_curves;

/* NaN where an interval is undefined, does not apply to the task, or needs `bootstrap`. */
typedef struct cutline_intervals {
    cutline_interval auroc;                  /* beta quantiles with DeLong's variance */
    cutline_interval auroc_delong;           /* the normal interval, as from pROC */
    cutline_interval auprc, auprc_trapezoid; /* bootstrap */
    /* Of `metrics`, and all NaN where its threshold was fitted. Wilson: */
    cutline_interval accuracy, error_rate, precision, recall, specificity, fpr, fnr, npv;
    cutline_interval alert_rate, top_k_accuracy;
    cutline_interval f1, f_beta; /* bootstrap */
} cutline_intervals;

/* One class against the rest. The two classes of a binary report have only their support,
 * metrics, areas and intervals: the rest is the report's own. */
typedef struct cutline_class {
    double support;
    cutline_point metrics;
    double auroc, auprc;
    cutline_separation separation;
    cutline_calibration_fit calibration;
    const cutline_target_point *points; /* one for each target; or NULL */
    cutline_recommendation recommended;
    cutline_curves curves;
    const cutline_intervals *intervals; /* NULL unless asked for */
    cutline_warnings warnings;
    const cutline_bands *bands;            /* as in cutline_report */
    const cutline_point *by_expected_cost; /* the same */
    const cutline_drift *drift;            /* NULL without a reference */
} cutline_class;

typedef struct cutline_average_intervals {
    cutline_interval precision, recall, f1, f_beta, auroc, auprc;
} cutline_average_intervals;

/* A binary report's averages have no areas and no curves; `weighted` never has curves. */
typedef struct cutline_average {
    double precision, recall, f1, f_beta, iou, auroc, auprc;
    cutline_curve roc, pr;
    const cutline_average_intervals *intervals; /* NULL unless asked for */
} cutline_average;

/* A row that the model gets badly wrong. A multilabel row's `log_loss` and `misranked` are means
 * over its labels, and the rest describes the worst of those. */
typedef struct cutline_worst_row {
    size_t row;
    cutline_label label;
    cutline_label scored_class; /* whose `score` it is: the positive, the true or the worst class */
    cutline_label prediction;   /* multiclass */
    double score;               /* after any transform */
    double log_loss;            /* NaN unless the scores are probabilities */
    /* Else: the share of the other side, in that class against the rest, that it is ranked wrongly
     * against. Ties count half. */
    double misranked;
} cutline_worst_row;

/* The distinct scores of a report, with their masses. */
typedef struct cutline_kept_scores cutline_kept_scores;

struct cutline_report {
    cutline_task task;
    size_t rows;
    bool scored; /* false for predictions alone */

    double positives, negatives, prevalence; /* binary */
    double auroc, auprc;                     /* with many classes, the macro averages */
    double auprc_trapezoid;                  /* binary */
    double ece;                              /* binary; multiclass: of the top label */
    double log_loss, brier;                  /* multilabel: the mean over classes */
    double auroc_ovo;                        /* multiclass: Hand and Till's */

    /* Multiclass fills only accuracy, error_rate, balanced_accuracy, mcc and kappa;
     * multilabel only accuracy and error_rate, of whole rows. */
    cutline_point metrics;
    double top_k_accuracy;        /* multiclass; a tie goes to the first class, as in the arg-max */
    double kappa_quadratic;       /* multiclass; an error weighs its squared distance in classes */
    double hamming_loss, jaccard; /* multilabel; Jaccard is the mean over rows */

    cutline_separation separation;       /* binary */
    cutline_calibration_fit calibration; /* binary */
    const cutline_target_point *points;  /* binary: one for each target; or NULL */
    cutline_recommendation recommended;  /* binary */
    cutline_curves curves;               /* binary */

    size_t class_count; /* binary: 2, negative first */
    const cutline_class *classes;
    /* class_count x class_count, true class by row; NULL for multilabel. */
    const double *confusion, *confusion_normalized;
    cutline_average macro, micro, weighted;

    double confidence;                  /* NaN unless intervals were asked for */
    const cutline_intervals *intervals; /* NULL unless asked for */

    size_t group_count;
    const cutline_report *groups;
    /* In a group: its operating point at the whole batch's recommended threshold. One point for
     * binary data, else one per class; all NaN where nothing was recommended. NULL without
     * scores and outside groups. */
    const cutline_point *at_recommended;

    const cutline_bands *bands; /* binary; NULL without `review_cost`, or without mass */
    /* The outcome of giving each row the decision that its probabilities make cheapest; NULL for
     * other scores. Multiclass data has it under `cost_matrix`, with only cost, accuracy and
     * error_rate, and with confusion matrices of its own. */
    const cutline_point *by_expected_cost;
    const double *expected_cost_confusion, *expected_cost_confusion_normalized;

    size_t worst_count;
    const cutline_worst_row *worst; /* from the worst on; NULL in a group */

    size_t rows_unlabelled; /* of `rows` */
    /* NULL without a reference. With many classes, it has only the largest of their psi and ks. */
    const cutline_drift *drift;
    const cutline_kept_scores *kept_scores; /* NULL without `keep_scores` */

    cutline_warnings warnings; /* those about one class are in its entry */
};

/* One number over the groups in which it is defined. With none, all is NaN. */
typedef struct cutline_spread {
    double mean, sd; /* each group counts once; `sd` divides by one less than their number */
    double gap;      /* the largest minus the smallest */
    size_t worst;    /* the first such group; CUTLINE_NO_GROUP if no way is better */
} cutline_spread;
#define CUTLINE_NO_GROUP SIZE_MAX

typedef struct cutline_group_summary {
    cutline_spread auroc, auprc;
#define CUTLINE_DECLARE(name, ...) cutline_spread name;
    CUTLINE_RATES(CUTLINE_DECLARE) /* of `metrics`, as are the rest */
#undef CUTLINE_DECLARE
    cutline_spread f_beta, top_k_accuracy, hamming_loss, jaccard;
} cutline_group_summary;

#define CUTLINE_NO_MODEL SIZE_MAX

/* A two-sided test of one field's difference between two models. */
typedef struct cutline_test {
    double difference;
    cutline_interval interval;
    double p_value;
    double p_adjusted; /* by Holm's method, over all tests of all pairs */
    size_t better;     /* a or b where p_adjusted < 1 - confidence; else CUTLINE_NO_MODEL */
} cutline_test;

/* Each difference is model a minus model b. */
typedef struct cutline_pair {
    size_t a, b;
    double auroc_difference;
    cutline_interval interval; /* DeLong's paired test, as are z and p_value; binary */
    double z, p_value;
    double accuracy_difference; /* of `metrics`; it is what McNemar's test is about */
    double mcnemar_p_value;     /* exact; NaN at a fitted threshold or under `weights` */
    double cost_difference;     /* binary: each model at its own recommended threshold */
    cutline_warnings warnings;
    const cutline_test *tests; /* one for each of the options' `tests`; NULL without them */
} cutline_pair;

typedef struct cutline_comparison {
    size_t model_count;
    const cutline_report *models;
    size_t pair_count; /* every a < b; or each other model as a, and the baseline as b */
    const cutline_pair *pairs;
    double confidence; /* of the pairs' intervals: 0.95 unless set */
} cutline_comparison;

/* ---- Estimates ------------------------------------------------------------------------------ */

/* What is known of a batch before it is read. */
typedef struct cutline_shape {
    cutline_task task;
    size_t rows, classes, group_count; /* as in cutline_data */
    double cases;                      /* the sum of `counts`; 0 without them */
    bool scored, predicted, weighted;  /* whether it has scores, predictions and weights */
    size_t threads;                    /* how many the runtime's `parallel_for` uses */
    bool clustered;                    /* whether it has clusters */
    size_t cost_columns;               /* how many of the three it has */
    bool partly_labelled;              /* as in cutline_data */
} cutline_shape;

/* Upper bounds for one evaluation. They are doubles so that no shape overflows them. */
typedef struct cutline_estimate {
    double bytes;            /* at the peak, with the report and without the caller's columns */
    double report_values;    /* the numbers in the report */
    double resampled_scores; /* the bootstrap's work, in units of drawing one score once */
} cutline_estimate;

/* ---- Functions ------------------------------------------------------------------------------ */

/* A static string such as "1.2.3". */
CUTLINE_API const char *cutline_version(void);

CUTLINE_API cutline_options cutline_default_options(void);

/* Checks what can be checked before there is data: the range of each option but the per-class
 * lists. `error` may be NULL. Evaluating checks these again. */
CUTLINE_API cutline_status cutline_check_options(const cutline_options *options,
                                                 cutline_error *error);

/* What cutline_evaluate would take, so that a caller can refuse it first. NULL `options` means the
 * defaults. */
CUTLINE_API cutline_estimate cutline_estimate_evaluation(const cutline_shape *shape,
                                                         const cutline_options *options);

/* Evaluates one batch. NULL `options` means the defaults, and `error` may be NULL.
 * On success the caller owns *report, and the runtime's context must outlive it.
 * On failure *report is NULL and nothing stays allocated. */
CUTLINE_API cutline_status cutline_evaluate(const cutline_data *data,
                                            const cutline_options *options,
                                            const cutline_runtime *runtime, cutline_report **report,
                                            cutline_error *error);

/* How the areas and rates vary over the groups of a report. */
CUTLINE_API cutline_group_summary cutline_summarise_groups(const cutline_report *report);

/* Frees a report from cutline_evaluate, with its groups and curves. NULL is allowed. */
CUTLINE_API void cutline_report_free(cutline_report *report);

/* Evaluates two or more models on the same rows, and tests each pair. The scores and predictions
 * in `data` are ignored. Ownership and NULLs are as for cutline_evaluate. */
CUTLINE_API cutline_status cutline_compare_models(const cutline_data *data,
                                                  const cutline_model *models, size_t model_count,
                                                  const cutline_options *options,
                                                  const cutline_runtime *runtime,
                                                  cutline_comparison **comparison,
                                                  cutline_error *error);

/* The same for binary models that have only scores, of the type that `data` names. */
CUTLINE_API cutline_status cutline_compare(const cutline_data *data, const double *const *scores,
                                           size_t model_count, const cutline_options *options,
                                           const cutline_runtime *runtime,
                                           cutline_comparison **comparison, cutline_error *error);

/* Frees a comparison with its models' reports. NULL is allowed. */
CUTLINE_API void cutline_comparison_free(cutline_comparison *comparison);

/* Static strings: a stable identifier, and a sentence for people. NULL for an unknown warning. */
CUTLINE_API const char *cutline_warning_code(cutline_warning warning);
CUTLINE_API const char *cutline_warning_message(cutline_warning warning);

/* The parts that a warning concerns; none for an unknown warning. */
CUTLINE_API cutline_parts cutline_warning_parts(cutline_warning warning);

#ifdef __cplusplus
}
#endif
#endif
