/* Lays out classes, groups, models and operating points from tables of measures. */
#include "api/output/html_tables.h"

#include "api/output/markup.h"
#include "api/output/series.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Anything that the report has a line about. */
typedef struct subject {
    const char *name;
    double cases, auroc, auprc;
    cutline_point metrics, advised;
    const cutline_intervals *intervals; /* may be NULL */
} subject;

typedef struct measure {
    const char *heading;
    size_t offset;
    figure (*format)(double value);
    size_t interval; /* 1 + its offset in cutline_intervals; 0 for none */
} measure;

#define OF(field) offsetof(subject, field)
#define INTERVAL(field) (1 + offsetof(cutline_intervals, field))

/* Each list ends with an empty entry. */
static const measure headline_measures[] = {
    {"AUROC", offsetof(cutline_report, auroc), prose_rate, INTERVAL(auroc)},
    {"AUPRC", offsetof(cutline_report, auprc), prose_rate, INTERVAL(auprc)},
    {"Accuracy", offsetof(cutline_report, metrics.accuracy), prose_rate, INTERVAL(accuracy)},
    {"Top-k accuracy", offsetof(cutline_report, top_k_accuracy), prose_rate,
     INTERVAL(top_k_accuracy)},
    {"Balanced accuracy", offsetof(cutline_report, metrics.balanced_accuracy), prose_rate, 0},
    {"MCC", offsetof(cutline_report, metrics.mcc), prose_rate, 0},
    {"Kappa", offsetof(cutline_report, metrics.kappa), prose_rate, 0},
    {"One-vs-one AUROC", offsetof(cutline_report, auroc_ovo), prose_rate, 0},
    {"Hamming loss", offsetof(cutline_report, hamming_loss), prose_rate, 0},
    {"Jaccard", offsetof(cutline_report, jaccard), prose_rate, 0},
    {"Log loss", offsetof(cutline_report, log_loss), prose_rate, 0},
    {"Brier score", offsetof(cutline_report, brier), prose_rate, 0},
    {"Calibration error", offsetof(cutline_report, ece), prose_rate, 0},
    {0}};

#define OF_POINT(field) offsetof(cutline_point, field)
static const measure point_measures[] = {
    {"Threshold", OF_POINT(threshold), prose_exact, 0},
    {"Cost", OF_POINT(cost), prose_amount, 0},
    {"True positives", OF_POINT(tp), prose_amount, 0},
    {"False positives", OF_POINT(fp), prose_amount, 0},
    {"False negatives", OF_POINT(fn), prose_amount, 0},
    {"True negatives", OF_POINT(tn), prose_amount, 0},
    {"Precision", OF_POINT(precision), prose_rate, INTERVAL(precision)},
    {"Recall", OF_POINT(recall), prose_rate, INTERVAL(recall)},
    {"Specificity", OF_POINT(specificity), prose_rate, INTERVAL(specificity)},
    {"Negative predictive value", OF_POINT(npv), prose_rate, INTERVAL(npv)},
    {"Alert rate", OF_POINT(alert_rate), prose_rate, INTERVAL(alert_rate)},
    {"Accuracy", OF_POINT(accuracy), prose_rate, INTERVAL(accuracy)},
    {"F1", OF_POINT(f1), prose_rate, INTERVAL(f1)},
    {"F-beta", OF_POINT(f_beta), prose_rate, INTERVAL(f_beta)},
    {"MCC", OF_POINT(mcc), prose_rate, 0},
    {0}};

static const measure quality_measures[] = {
    {"Cases", OF(cases), prose_amount, 0},
    {"AUROC", OF(auroc), prose_rate, INTERVAL(auroc)},
    {"AUPRC", OF(auprc), prose_rate, INTERVAL(auprc)},
    {"Precision", OF(metrics.precision), prose_rate, INTERVAL(precision)},
    {"Recall", OF(metrics.recall), prose_rate, INTERVAL(recall)},
    {"Specificity", OF(metrics.specificity), prose_rate, INTERVAL(specificity)},
    {"F1", OF(metrics.f1), prose_rate, INTERVAL(f1)},
    {"F-beta", OF(metrics.f_beta), prose_rate, INTERVAL(f_beta)},
    {"Accuracy", OF(metrics.accuracy), prose_rate, INTERVAL(accuracy)},
    {0}};

static const measure advice_measures[] = {{"Threshold", OF(advised.threshold), prose_exact, 0},
                                          {"Cost", OF(advised.cost), prose_amount, 0},
                                          {"False positives", OF(advised.fp), prose_amount, 0},
                                          {"False negatives", OF(advised.fn), prose_amount, 0},
                                          {"Precision", OF(advised.precision), prose_rate, 0},
                                          {"Recall", OF(advised.recall), prose_rate, 0},
                                          {0}};

static double value_of(const measure *what, const void *holder)
{
    return *(const double *)((const char *)holder + what->offset);
}

static void write_interval(document *out, cutline_interval range)
{
    if (!isnan(range.low))
        markup(out, " <small>%s to %s</small>", prose_rate(range.low).text,
               prose_rate(range.high).text);
}

static void write_value(document *out, const measure *what, const void *holder,
                        const cutline_intervals *intervals)
{
    markup(out, "%s", what->format(value_of(what, holder)).text);
    if (intervals && what->interval)
        write_interval(out,
                       *(const cutline_interval *)((const char *)intervals + what->interval - 1));
}

static void write_cell(document *out, const measure *what, const void *holder,
                       const cutline_intervals *intervals)
{
    markup(out, "<td>");
    write_value(out, what, holder, intervals);
    markup(out, "</td>");
}

/* With beta = 1 it would only repeat F1. */
static bool is_redundant(const measure *what, const evaluation *result)
{
    return result->options->metrics.beta == 1 && strcmp(what->heading, "F-beta") == 0;
}

void write_headline(document *out, const cutline_report *report)
{
    markup(out, "<dl class=\"headline\">\n");
    for (const measure *what = headline_measures; what->heading; what++)
        if (!isnan(value_of(what, report))) {
            bool averaged = report->task != CUTLINE_BINARY && what < headline_measures + 2;
            markup(out, "<div><dt>%s%s</dt><dd>", averaged ? "Macro " : "", what->heading);
            write_value(out, what, report, report->intervals);
            markup(out, "</dd></div>\n");
        }
    markup(out, "</dl>\n");
}

static void open_table(document *out, const char *title, const char *first_heading)
{
    markup(out,
           "<section>\n<h2>%s</h2>\n<div class=\"scroll\" tabindex=\"0\"><table>\n"
           "<thead><tr><th>%s</th>",
           title, first_heading);
}

static void open_row(document *out, const char *name)
{
    markup(out, "<tr><th scope=\"row\"><bdi>%s</bdi></th>", name);
}

static void close_row(document *out)
{
    markup(out, "</tr>\n");
}

static void open_body(document *out)
{
    markup(out, "</tr></thead>\n<tbody>\n");
}

static void close_table(document *out)
{
    markup(out, "</tbody>\n</table></div>\n</section>\n");
}

static void write_operating_points(document *out, const evaluation *result)
{
    const cutline_report *report = result->reports;
    bool advised = report->recommended.found;
    open_table(out, advised ? "Operating points" : "Operating point", "Measure");
    markup(out, "<th>%s</th>", isnan(report->metrics.threshold) ? "As predicted" : "As evaluated");
    if (advised)
        markup(out, "<th>Recommended</th>");
    open_body(out);
    for (const measure *what = point_measures; what->heading; what++) {
        if (is_redundant(what, result) || (what == point_measures && !report->scored))
            continue;
        open_row(out, what->heading);
        write_cell(out, what, &report->metrics, report->intervals);
        if (advised)
            write_cell(out, what, &report->recommended.point, NULL);
        close_row(out);
    }
    close_table(out);
}

typedef subject subject_source(const evaluation *result, size_t index);

static bool is_ever_defined(const measure *what, const evaluation *result, subject_source *source,
                            size_t count)
{
    for (size_t i = 0; i < count; i++) {
        subject row = source(result, i);
        if (!isnan(value_of(what, &row)))
            return true;
    }
    return false;
}

static void write_subjects(document *out, const evaluation *result, const char *title,
                           const char *kind, const measure *measures, subject_source *source,
                           size_t count)
{
    const measure *shown[sizeof quality_measures / sizeof *quality_measures];
    size_t columns = 0;
    for (const measure *what = measures; what->heading; what++)
        if (!is_redundant(what, result) && is_ever_defined(what, result, source, count))
            shown[columns++] = what;
    if (columns == 0)
        return;

    open_table(out, title, kind);
    for (size_t column = 0; column < columns; column++)
        markup(out, "<th>%s</th>", shown[column]->heading);
    open_body(out);
    for (size_t i = 0; i < count; i++) {
        subject row = source(result, i);
        open_row(out, row.name);
        for (size_t column = 0; column < columns; column++)
            write_cell(out, shown[column], &row, row.intervals);
        close_row(out);
    }
    close_table(out);
}

static cutline_point undefined_point(void)
{
    cutline_point point;
    memset(&point, 0xFF, sizeof point); /* a NaN in every field */
    return point;
}

static cutline_point advised_point(const cutline_recommendation *advice)
{
    return advice->found ? advice->point : undefined_point();
}

static subject from_report(const cutline_report *report, const char *name)
{
    double cases = 0;
    for (size_t class = 0; class < report->class_count; class ++)
        cases += report->classes[class].support;
    return (subject){name,
                     report->task == CUTLINE_MULTILABEL ? (double)report->rows : cases,
                     report->auroc,
                     report->auprc,
                     report->metrics,
                     advised_point(&report->recommended),
                     report->intervals};
}

static subject model_at(const evaluation *result, size_t index)
{
    return from_report(&result->reports[index], result->model_names[index]);
}

static subject group_at(const evaluation *result, size_t index)
{
    return from_report(&result->reports->groups[index], result->group_labels[index].text);
}

static subject group_at_recommended(const evaluation *result, size_t index)
{
    subject row = group_at(result, index);
    row.advised = *result->reports->groups[index].at_recommended;
    return row;
}

static subject class_at(const evaluation *result, size_t index)
{
    const cutline_class *class = &result->reports->classes[index];
    subject row = {class_name(result, index),
                   class->support,
                   class->auroc,
                   class->auprc,
                   class->metrics,
                   advised_point(&class->recommended),
                   class->intervals};
    row.metrics.accuracy = NAN; /* one against the rest, it flatters every rare class */
    return row;
}

static subject average_at(const evaluation *result, size_t index)
{
    static const char *const names[] = {"Macro", "Weighted", "Micro"};
    const cutline_report *report = result->reports;
    const cutline_average *averages[] = {&report->macro, &report->weighted, &report->micro};
    const cutline_average *average = averages[index];
    subject row = {names[index],      NAN, average->auroc, average->auprc, undefined_point(),
                   undefined_point(), NULL};
    row.metrics.precision = average->precision;
    row.metrics.recall = average->recall;
    row.metrics.f1 = average->f1;
    row.metrics.f_beta = average->f_beta;
    return row;
}

static void write_pairs(document *out, const evaluation *result)
{
    const cutline_comparison *comparison = result->comparison;
    open_table(out, "Differences", "Models");
    markup(out, "<th>AUROC</th><th>DeLong p</th><th>McNemar p</th><th>Cost</th>");
    open_body(out);
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const cutline_pair *pair = &comparison->pairs[i];
        markup(out, "<tr><th scope=\"row\"><bdi>%s</bdi> minus <bdi>%s</bdi></th><td>%s",
               result->model_names[pair->a], result->model_names[pair->b],
               prose_rate(pair->auroc_difference).text);
        write_interval(out, pair->interval);
        markup(out, "</td><td>%s</td><td>%s</td><td>%s</td>", prose_p_value(pair->p_value).text,
               prose_p_value(pair->mcnemar_p_value).text, prose_amount(pair->cost_difference).text);
        close_row(out);
    }
    close_table(out);
}

void write_tables(document *out, const evaluation *result)
{
    const cutline_report *report = result->reports;
    if (result->comparison) {
        size_t models = result->report_count;
        write_subjects(out, result, "Models", "Model", quality_measures, model_at, models);
        write_pairs(out, result);
        write_subjects(out, result, "Recommended thresholds", "Model", advice_measures, model_at,
                       models);
        return;
    }
    bool binary = report->task == CUTLINE_BINARY;
    size_t classes = report->class_count, groups = report->group_count;
    if (binary)
        write_operating_points(out, result);
    write_subjects(out, result, "Classes", "Class", quality_measures, class_at, classes);
    write_subjects(out, result, "Averages over classes", "Average", quality_measures, average_at,
                   3);
    write_subjects(out, result, "Recommended thresholds, each class against the rest", "Class",
                   advice_measures, class_at, classes);
    write_subjects(out, result, "Groups", "Group", quality_measures, group_at, groups);
    if (binary && report->recommended.found)
        write_subjects(out, result, "Groups at the recommended threshold", "Group",
                       advice_measures + 1, group_at_recommended, groups);
}
