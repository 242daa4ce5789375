/* Lays out classes, groups, models and operating points from tables of measures. */
#include "api/output/html_tables.h"

#include "api/output/markup.h"
#include "api/output/measures.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

/* Anything that the report has a line about. */
typedef struct subject {
    const char *name;
    double cases, auroc, auprc, cost_ratio;
    cutline_point metrics, advised;
    const cutline_intervals *intervals; /* may be NULL */
} subject;

#define OF(member) .offset = offsetof(subject, member)
#define RATE(member) OF(metrics.member), .format = prose_rate, .interval = INTERVAL(member)

static const measure quality_measures[] = {
    {"Cases", OF(cases), .format = prose_amount},
    {"AUROC", OF(auroc), .format = prose_rate, .interval = INTERVAL(auroc)},
    {"AUPRC", OF(auprc), .format = prose_rate, .interval = INTERVAL(auprc)},
    {"Threshold", OF(metrics.threshold), .format = prose_exact},
    {"Precision", RATE(precision)},
    {"Recall", RATE(recall)},
    {"Specificity", RATE(specificity)},
    {"F1", RATE(f1)},
    {"F-beta", RATE(f_beta)},
    {"Accuracy", RATE(accuracy)},
    {},
};

static const measure advice_measures[] = {
    {"Cost ratio", OF(cost_ratio), .format = prose_amount},
    {"Threshold", OF(advised.threshold), .format = prose_exact},
    {"Cost", OF(advised.cost), .format = prose_amount},
    {"False positives", OF(advised.fp), .format = prose_amount},
    {"False negatives", OF(advised.fn), .format = prose_amount},
    {"Precision", OF(advised.precision), .format = prose_rate},
    {"Recall", OF(advised.recall), .format = prose_rate},
    {},
};

static void write_interval(document *out, cutline_interval range)
{
    if (!isnan(range.low))
        markup(out, " <small>%s to %s</small>", prose_rate(range.low).text,
               prose_rate(range.high).text);
}

static void write_value(document *out, const measure *what, const void *holder,
                        const cutline_intervals *intervals)
{
    markup(out, "%s", what->format(measure_value(what, holder)).text);
    write_interval(out, measure_interval(what, intervals));
}

static void write_cell(document *out, const measure *what, const void *holder,
                       const cutline_intervals *intervals)
{
    markup(out, "<td>");
    write_value(out, what, holder, intervals);
    markup(out, "</td>");
}

static void write_defined(document *out, const measure *measures, const cutline_report *report)
{
    for (const measure *what = measures; what->heading; what++) {
        if (isnan(measure_value(what, report)))
            continue;
        bool area = what->interval == INTERVAL(auroc) || what->interval == INTERVAL(auprc);
        markup(out, "<div><dt>%s%s</dt><dd>",
               area && report->task != CUTLINE_BINARY ? "Macro " : "", what->heading);
        write_value(out, what, report, report->intervals);
        markup(out, "</dd></div>\n");
    }
}

void write_headline(document *out, const cutline_report *report)
{
    markup(out, "<dl class=\"headline\">\n");
    write_defined(out, score_measures, report);
    if (report->task != CUTLINE_BINARY || !report->scored)
        write_defined(out, overall_measures, report);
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
        if (measure_is_redundant(what, result) || (what == point_measures && !report->scored))
            continue;
        open_row(out, what->heading);
        write_cell(out, what, &report->metrics, report->intervals);
        if (advised)
            write_cell(out, what, &report->recommended.point, nullptr);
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
        if (!isnan(measure_value(what, &row)))
            return true;
    }
    return false;
}

static void write_subjects(document *out, const evaluation *result, const char *title,
                           const char *kind, const measure *measures, subject_source *source,
                           size_t count)
{
    const measure *shown[countof(quality_measures)];
    size_t columns = 0;
    for (const measure *what = measures; what->heading; what++)
        if (!measure_is_redundant(what, result) && is_ever_defined(what, result, source, count))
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

static cutline_point undefined_point()
{
    cutline_point point;
    memset(&point, 0xFF, sizeof point); /* a NaN in every field */
    return point;
}

static cutline_point point_of(const cutline_average *average)
{
    cutline_point point = undefined_point();
    point.precision = average->precision;
    point.recall = average->recall;
    point.f1 = average->f1;
    point.f_beta = average->f_beta;
    return point;
}

static subject from_report(const cutline_report *report, const char *name)
{
    subject row = {.name = name,
                   .cases = report->positives + report->negatives,
                   .auroc = report->auroc,
                   .auprc = report->auprc,
                   .cost_ratio = NAN,
                   .metrics = report->metrics,
                   .advised = report->recommended.point,
                   .intervals = report->intervals};
    if (report->task != CUTLINE_BINARY) {
        row.cases = report->task == CUTLINE_MULTILABEL ? (double)report->rows : 0;
        for (size_t i = 0; report->task == CUTLINE_MULTICLASS && i < report->class_count; i++)
            row.cases += report->classes[i].support;
        row.metrics = point_of(&report->macro);
        row.metrics.accuracy = report->metrics.accuracy;
    }
    return row;
}

static subject model_at(const evaluation *result, size_t index)
{
    return from_report(&result->reports[index], result->model_names[index]);
}

static subject group_at(const evaluation *result, size_t index)
{
    subject row = from_report(&result->reports->groups[index], result->group_labels[index].text);
    row.metrics.threshold = NAN; /* it is the whole batch's */
    return row;
}

static subject group_at_recommended(const evaluation *result, size_t index)
{
    subject row = group_at(result, index);
    row.advised = *result->reports->groups[index].at_recommended;
    row.advised.threshold = NAN;
    return row;
}

static subject class_at(const evaluation *result, size_t index)
{
    const cutline_class *class = &result->reports->classes[index];
    subject row = {.name = class_name(result, index),
                   .cases = class->support,
                   .auroc = class->auroc,
                   .auprc = class->auprc,
                   .cost_ratio = class->recommended.cost_ratio,
                   .metrics = class->metrics,
                   .advised = class->recommended.point,
                   .intervals = class->intervals};
    row.metrics.accuracy = NAN; /* one against the rest, it flatters every rare class */
    if (result->reports->task == CUTLINE_BINARY)
        row.metrics.threshold = NAN;
    return row;
}

static subject average_at(const evaluation *result, size_t index)
{
    static const char *const names[] = {"Macro", "Weighted", "Micro"};
    const cutline_report *report = result->reports;
    const cutline_average *averages[] = {&report->macro, &report->weighted, &report->micro};
    return (subject){.name = names[index],
                     .cases = NAN,
                     .auroc = averages[index]->auroc,
                     .auprc = averages[index]->auprc,
                     .metrics = point_of(averages[index])};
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

/* `first` heads the column of names. */
static void write_groups(document *out, const evaluation *result, const char *first)
{
    const cutline_report *report = result->reports;
    bool binary = report->task == CUTLINE_BINARY;
    write_subjects(out, result, binary ? "Groups" : "Groups, with macro averages over classes",
                   first, quality_measures, group_at, report->group_count);
    if (binary && report->recommended.found)
        write_subjects(out, result, "Groups at the recommended threshold", first, advice_measures,
                       group_at_recommended, report->group_count);
}

static void write_comparison(document *out, const evaluation *result)
{
    size_t models = result->report_count;
    write_subjects(out, result, "Models", "Model", quality_measures, model_at, models);
    write_pairs(out, result);
    write_subjects(out, result, "Recommended thresholds", "Model", advice_measures, model_at,
                   models);
    for (size_t i = 0; i < models; i++) {
        evaluation model = *result;
        model.reports += i;
        write_groups(out, &model, result->model_names[i]);
    }
}

void write_tables(document *out, const evaluation *result)
{
    if (result->comparison) {
        write_comparison(out, result);
        return;
    }
    size_t classes = result->reports->class_count;
    bool binary = result->reports->task == CUTLINE_BINARY;
    if (binary)
        write_operating_points(out, result);
    write_subjects(out, result, "Classes", "Class", quality_measures, class_at, classes);
    write_subjects(out, result, "Averages over classes", "Average", quality_measures, average_at,
                   3);
    if (!binary && result->reports->scored)
        write_subjects(out, result, "Recommended thresholds, each class against the rest", "Class",
                       advice_measures, class_at, classes);
    write_groups(out, result, "Group");
}
