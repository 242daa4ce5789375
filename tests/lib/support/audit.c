#include "audit.h"

#include "curves.h"
#include "figures.h"
#include "rows.h"
#include "search.h"

#include <float.h>

/* Counting pairs takes too long past this many rows. */
static constexpr size_t PAIRED_ROWS = 500;

static double auroc_of(samples rows, cuts all)
{
    return rows.count <= PAIRED_ROWS ? auroc_by_pairs(rows) : auroc_by_trapezoids(all);
}

static void audit_areas(double auroc, double auprc, samples rows, cuts all)
{
    CHECK_NEAR(auroc, auroc_of(rows, all));
    CHECK_NEAR(auprc, average_precision(all));
}

/* Where `metrics` belong: NaN for the predictions or the arg-max. */
static double audit_threshold(double actual, const cutline_data *data, bool probabilities, cuts all,
                              const cutline_options *options)
{
    if (!isnan(options->threshold))
        return options->threshold;
    if (data->predictions || data->task == CUTLINE_MULTICLASS)
        return NAN;
    if (probabilities)
        return 0.5;
    if (are_margins(data->task == CUTLINE_BINARY ? samples_of(data, 0)
                                                 : pooled_samples(data, nullptr)))
        return 0;
    cutline_options cost_only = cutline_default_options();
    cost_only.cost_ratio = options->cost_ratio;
    check_threshold(actual, all, best_cut(all, &cost_only));
    return actual;
}

/* ---- Averages over classes that have been audited already ----------------------------------- */

static bool is_used(const cutline_class *entry)
{
    return entry->metrics.tp + entry->metrics.fp + entry->metrics.fn > 0;
}

static double class_mean(const cutline_report *report, size_t field, bool by_support,
                         double undefined_as)
{
    double sum = 0, total = 0;
    for (const cutline_class *entry = report->classes;
         entry < report->classes + report->class_count; entry++) {
        double value = *(const double *)((const char *)entry + field);
        value = isnan(value) ? undefined_as : value;
        if (is_used(entry) && !isnan(value)) {
            sum += (by_support ? entry->support : 1) * value;
            total += by_support ? entry->support : 1;
        }
    }
    return quotient(sum, total);
}

static void audit_mean(const cutline_average *mean, const cutline_report *report, bool by_support)
{
#define MEAN(field, undefined_as)                                                                  \
    class_mean(report, offsetof(cutline_class, field), by_support, undefined_as)
    CHECK_NEAR(mean->precision, MEAN(metrics.precision, 0));
    CHECK_NEAR(mean->recall, MEAN(metrics.recall, 0));
    CHECK_NEAR(mean->f1, MEAN(metrics.f1, 0));
    CHECK_NEAR(mean->iou, MEAN(metrics.iou, 0));
    CHECK_NEAR(mean->f_beta, MEAN(metrics.f_beta, 0));
    CHECK_NEAR(mean->auroc, report->task == CUTLINE_BINARY ? NAN : MEAN(auroc, NAN));
    CHECK_NEAR(mean->auprc, report->task == CUTLINE_BINARY ? NAN : MEAN(auprc, NAN));
#undef MEAN
}

static void audit_averages(const cutline_report *report, const cutline_options *options)
{
    audit_mean(&report->macro, report, false);
    audit_mean(&report->weighted, report, true);

    double tp = 0, fp = 0, fn = 0;
    for (size_t k = 0; k < report->class_count; k++) {
        tp += report->classes[k].metrics.tp;
        fp += report->classes[k].metrics.fp;
        fn += report->classes[k].metrics.fn;
    }
    cutline_point pooled = point_of_cells(tp, fp, fn, 0, options);
    CHECK_NEAR(report->micro.precision, pooled.precision);
    CHECK_NEAR(report->micro.recall, pooled.recall);
    CHECK_NEAR(report->micro.f1, pooled.f1);
    CHECK_NEAR(report->micro.iou, pooled.iou);
    CHECK_NEAR(report->micro.f_beta, pooled.f_beta);
}

static void audit_confusion(const cutline_report *report, const double *expected)
{
    size_t classes = report->class_count;
    for (size_t cell = 0; cell < classes * classes; cell++) {
        double support = report->classes[cell / classes].support;
        CHECK_NEAR(report->confusion[cell], expected[cell]);
        CHECK_NEAR(report->confusion_normalized[cell], quotient(expected[cell], support));
    }
}

/* ---- Binary --------------------------------------------------------------------------------- */

static void audit_side(const cutline_class *entry, samples called, const cutline_options *options)
{
    cutline_point expected = point_by_counting(called, NAN, options);
    CHECK_NEAR(entry->support, class_mass(called, true));
    check_figures(point_figures(&entry->metrics),
                  without("threshold cost", point_figures(&expected)), ROUNDING);
}

static void audit_binary_ranking(const cutline_report *report, samples rows, cuts all,
                                 const cutline_options *options)
{
    audit_areas(report->auroc, report->auprc, rows, all);
    CHECK_EQUAL(report->classes[1].auroc, report->auroc);
    CHECK_EQUAL(report->classes[1].auprc, report->auprc);
    CHECK_EQUAL(report->classes[0].auroc, report->auroc);
    CHECK_NEAR(report->classes[0].auprc, average_precision(every_cut(mirrored(rows))));
    CHECK_NEAR(report->auprc_trapezoid, pr_trapezoid_area(all));
    CHECK_NEAR(report->log_loss, log_loss_of(rows));
    CHECK_NEAR(report->brier, brier_of(rows));
    CHECK_NEAR(report->ece, check_calibration(&report->curves.calibration, rows));
    check_recommendation(&report->recommended, all, options);
    check_curves(&report->curves, &report->recommended, all, options->max_points);
}

static void audit_binary(const cutline_report *report, const cutline_data *data,
                         const cutline_options *options)
{
    samples rows = at_prevalence(samples_of(data, 0), options->prevalence);
    double positives = class_mass(rows, true), negatives = class_mass(rows, false);
    CHECK_NEAR(report->positives, positives);
    CHECK_NEAR(report->negatives, negatives);
    CHECK_NEAR(report->prevalence, positives / (positives + negatives));

    double threshold = NAN;
    if (data->scores) {
        cuts all = every_cut(rows);
        audit_binary_ranking(report, rows, all, options);
        threshold =
            audit_threshold(report->metrics.threshold, data, are_probabilities(rows), all, options);
    }
    cutline_point point = point_by_counting(rows, threshold, options);
    check_point(&report->metrics, point);
    CHECK_EQUAL(report->class_count, 2);
    audit_side(&report->classes[0], mirrored(called_at(rows, threshold)), options);
    audit_side(&report->classes[1], called_at(rows, threshold), options);
    audit_confusion(report, (double[]){point.tn, point.fp, point.fn, point.tp});
}

/* ---- Many classes --------------------------------------------------------------------------- */

static void audit_class(const cutline_class *entry, const cutline_data *data, size_t k,
                        bool probabilities, cutline_options options)
{
    options.cost_ratio = options.cost_ratios ? options.cost_ratios[k] : options.cost_ratio;
    options.threshold = options.thresholds ? options.thresholds[k] : options.threshold;
    samples rows = samples_of(data, k);
    CHECK_NEAR(entry->support, class_mass(rows, true));

    double threshold = NAN;
    if (data->scores) {
        cuts all = every_cut(rows);
        audit_areas(entry->auroc, entry->auprc, rows, all);
        check_recommendation(&entry->recommended, all, &options);
        check_curves(&entry->curves, &entry->recommended, all, options.max_points);
        if (probabilities)
            check_calibration(&entry->curves.calibration, rows);
        threshold = audit_threshold(entry->metrics.threshold, data, probabilities, all, &options);
    }
    check_point(&entry->metrics, point_by_counting(rows, threshold, &options));
}

static void audit_classes(const cutline_report *report, const cutline_data *data,
                          const cutline_options *options)
{
    bool probabilities = are_probabilities(pooled_samples(data, nullptr));
    bool *used = SCRATCH(bool, data->classes);
    CHECK_EQUAL(report->class_count, data->classes);
    for (size_t k = 0; k < data->classes; k++) {
        audit_class(&report->classes[k], data, k, probabilities, *options);
        used[k] = is_used(&report->classes[k]);
    }
    CHECK_EQUAL(report->auroc, report->macro.auroc);
    CHECK_EQUAL(report->auprc, report->macro.auprc);
    if (!data->scores)
        return;
    samples pooled = pooled_samples(data, used);
    cuts all = every_cut(pooled);
    audit_areas(report->micro.auroc, report->micro.auprc, pooled, all);
    CHECK(!report->micro.roc.threshold && !report->micro.pr.threshold);
    check_thinning(&report->micro.roc, whole_roc(all), options->max_points);
    check_thinning(&report->micro.pr, whole_pr(all), options->max_points);
}

/* The mean, over ordered pairs of classes with rows, of one's AUROC against the other. */
static double hand_till(const cutline_data *data)
{
    double sum = 0, pairs = 0;
    samples rows = {0, SCRATCH(sample, data->rows)};
    for (size_t pair = 0; pair < data->classes * data->classes; pair++) {
        size_t a = pair / data->classes, b = pair % data->classes;
        rows.count = 0;
        for (size_t row = 0; row < data->rows; row++)
            if (row_mass(data, row) > 0 && (data->labels[row] == a || data->labels[row] == b))
                rows.at[rows.count++] = (sample){.score = data->scores[row * data->classes + a],
                                                 .mass = row_mass(data, row),
                                                 .positive = data->labels[row] == a};
        double auroc = auroc_of(rows, every_cut(rows));
        sum += isnan(auroc) ? 0 : auroc;
        pairs += !isnan(auroc);
    }
    return quotient(sum, pairs);
}

static void audit_score_rows(const cutline_report *report, const cutline_data *data, size_t top_k)
{
    long double total = 0, surprise = 0, squares = 0, in_top = 0;
    for (size_t row = 0; row < data->rows; row++) {
        const double *scores = &data->scores[row * data->classes];
        size_t truth = data->labels[row], ahead = 0;
        double mass = row_mass(data, row);
        for (size_t k = 0; k < data->classes; k++) {
            ahead += k < truth ? scores[k] >= scores[truth] : scores[k] > scores[truth];
            squares += mass * pow(scores[k] - (k == truth), 2);
        }
        surprise -= mass * log(fmin(fmax(scores[truth], DBL_EPSILON), 1 - DBL_EPSILON));
        in_top += ahead < top_k ? mass : 0;
        total += mass;
    }
    CHECK_NEAR(report->top_k_accuracy, top_k ? (double)(in_top / total) : NAN);
    CHECK_NEAR(report->auroc_ovo, hand_till(data));
    if (!are_probabilities(pooled_samples(data, nullptr))) {
        CHECK(isnan(report->log_loss) && isnan(report->brier));
    } else if (!WARNS(report, NOT_NORMALISED)) {
        CHECK_NEAR(report->log_loss, (double)(surprise / total));
        CHECK_NEAR(report->brier, (double)(squares / total));
    }
}

static void audit_multiclass(const cutline_report *report, const cutline_data *data)
{
    size_t classes = data->classes;
    double *confusion = scratch(classes * classes, sizeof(double));
    double *truths = SCRATCH(double, classes), *calls = SCRATCH(double, classes);
    double total = 0, right = 0;
    for (size_t row = 0; row < data->rows; row++) {
        size_t truth = data->labels[row], call = predicted_class(data, row);
        double mass = row_mass(data, row);
        confusion[truth * classes + call] += mass;
        truths[truth] += mass, calls[call] += mass, total += mass;
        right += truth == call ? mass : 0;
    }
    audit_confusion(report, confusion);

    /* The chances that two draws differ: a truth and a call, two truths, and two calls. */
    double mixed = 0, of_truths = 0, of_calls = 0, recalls = 0, present = 0;
    for (size_t k = 0; k < classes; k++) {
        mixed += truths[k] / total * (1 - calls[k] / total);
        of_truths += truths[k] / total * (1 - truths[k] / total);
        of_calls += calls[k] / total * (1 - calls[k] / total);
        recalls += truths[k] > 0 ? confusion[k * classes + k] / truths[k] : 0;
        present += truths[k] > 0;
    }
    double error_rate = 1 - right / total;
    CHECK_NEAR(report->metrics.accuracy, right / total);
    CHECK_NEAR(report->metrics.error_rate, error_rate);
    CHECK_NEAR(report->metrics.balanced_accuracy, recalls / present);
    CHECK_NEAR(report->metrics.kappa, quotient(mixed - error_rate, mixed));
    CHECK_NEAR(report->metrics.mcc, quotient(mixed - error_rate, sqrt(of_truths * of_calls)));
}

static void audit_multilabel(const cutline_report *report, const cutline_data *data)
{
    size_t classes = data->classes;
    samples *columns = SCRATCH(samples, classes);
    double log_losses = 0, briers = 0;
    for (size_t k = 0; k < classes; k++) {
        columns[k] = called_at(samples_of(data, k), report->classes[k].metrics.threshold);
        log_losses += log_loss_of(columns[k]);
        briers += brier_of(columns[k]);
    }
    CHECK_NEAR(report->log_loss, log_losses / (double)classes);
    CHECK_NEAR(report->brier, briers / (double)classes);

    long double total = 0, exact = 0, wrong = 0, overlap = 0;
    for (size_t row = 0; row < columns[0].count; row++) {
        double mass = columns[0].at[row].mass, both = 0, either = 0;
        for (size_t k = 0; k < classes; k++) {
            both += columns[k].at[row].positive && columns[k].at[row].called;
            either += columns[k].at[row].positive || columns[k].at[row].called;
        }
        total += mass;
        exact += both == either ? mass : 0;
        wrong += mass * (either - both) / (double)classes;
        overlap += mass * (either > 0 ? both / either : 1);
    }
    CHECK_NEAR(report->metrics.accuracy, (double)(exact / total));
    CHECK_NEAR(report->metrics.error_rate, (double)(1 - exact / total));
    CHECK_NEAR(report->hamming_loss, (double)(wrong / total));
    CHECK_NEAR(report->jaccard, (double)(overlap / total));
    CHECK(!report->confusion && !report->confusion_normalized);
}

void audit(const cutline_report *report, const cutline_data *data, const cutline_options *options)
{
    CHECK_EQUAL(report->task, data->task);
    CHECK_EQUAL(report->rows, data->rows);
    CHECK_EQUAL(report->scored, data->scores != nullptr);
    if (!data->scores)
        CHECK(isnan(report->auroc) && isnan(report->log_loss) && !report->recommended.found);

    if (data->task == CUTLINE_BINARY)
        audit_binary(report, data, options);
    else
        audit_classes(report, data, options);
    if (data->task == CUTLINE_MULTICLASS)
        audit_multiclass(report, data);
    if (data->task == CUTLINE_MULTICLASS && data->scores)
        audit_score_rows(report, data, options->top_k);
    if (data->task == CUTLINE_MULTILABEL)
        audit_multilabel(report, data);
    audit_averages(report, options);
}
