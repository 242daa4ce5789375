/* Lays out classes, groups, models and operating points from tables of measures. */
#include "api/output/html_tables.h"

#include "api/output/json.h"
#include "api/output/markup.h"
#include "api/output/pair_table.h"
#include "api/output/prose.h"
#include "api/output/target_table.h"
#include "api/output/worst_table.h"
#include "api/report/interval_fields.h"
#include "api/report/schema.h"

#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

/* Anything that the report has a line about. */
typedef struct subject {
    const char *name;
    double cases, auroc, auprc, cost_ratio;
    cutline_point metrics, advised;
    const cutline_recommendation *advice; /* of which `advised` is the point; may be NULL */
    const cutline_intervals *intervals;   /* may be NULL */
} subject;

#define COLUMN(title, member, unit_)                                                               \
    {.name = #member, .heading = (title), .offset = offsetof(subject, member), .unit = (unit_)}
#define OF_POINT(title, point, member, unit_)                                                      \
    {.name = #member,                                                                              \
     .heading = (title),                                                                           \
     .offset = offsetof(subject, point) + offsetof(cutline_point, member),                         \
     .unit = (unit_)}

static const field quality_columns[] = {
    COLUMN("Cases", cases, UNIT_AMOUNT),
    COLUMN("AUROC", auroc, UNIT_RATE),
    COLUMN("AUPRC", auprc, UNIT_RATE),
    OF_POINT("Threshold", metrics, threshold, UNIT_EXACT),
    OF_POINT("Precision", metrics, precision, UNIT_RATE),
    OF_POINT("Recall", metrics, recall, UNIT_RATE),
    OF_POINT("Specificity", metrics, specificity, UNIT_RATE),
    OF_POINT("F1", metrics, f1, UNIT_RATE),
    OF_POINT("F-beta", metrics, f_beta, UNIT_RATE),
    OF_POINT("Accuracy", metrics, accuracy, UNIT_RATE),
    {},
};

static const field advice_columns[] = {
    OF_POINT("Threshold", advised, threshold, UNIT_EXACT),
    COLUMN("Cost ratio", cost_ratio, UNIT_AMOUNT),
    OF_POINT("Cost", advised, cost, UNIT_AMOUNT),
    OF_POINT("False positives", advised, fp, UNIT_AMOUNT),
    OF_POINT("False negatives", advised, fn, UNIT_AMOUNT),
    OF_POINT("Precision", advised, precision, UNIT_RATE),
    OF_POINT("Recall", advised, recall, UNIT_RATE),
    {},
};

static void write_interval(document *out, cutline_interval range)
{
    if (!isnan(range.low))
        markup(out, " <small>%s to %s</small>", prose_rate(range.low).text,
               prose_rate(range.high).text);
}

static void write_value(document *out, const field *what, const void *holder,
                        const cutline_intervals *intervals)
{
    markup(out, "%s", prose_field(what, field_number(what, holder)).text);
    write_interval(out, interval_named(intervals, what->name));
}

static void write_cell(document *out, const field *what, const void *holder,
                       const cutline_intervals *intervals)
{
    markup(out, "<td>");
    write_value(out, what, holder, intervals);
    markup(out, "</td>");
}

static void write_threshold(document *out, const cutline_recommendation *advice)
{
    markup(out, "<td>%s</td>", prose_threshold(advice).text);
}

static void write_defined(document *out, const field *measures, const cutline_report *report)
{
    for (const field *what = measures; what->name; what++) {
        if (!what->heading || isnan(field_number(what, report)))
            continue;
        bool area = what->parts == CUTLINE_PART(AREAS);
        markup(out, "<div><dt>%s%s</dt><dd>",
               area && report->task != CUTLINE_BINARY ? "Macro " : "", what->heading);
        write_value(out, what, report, report->intervals);
        markup(out, "</dd></div>\n");
    }
}

void write_headline(document *out, const cutline_report *report)
{
    markup(out, "<dl class=\"headline\">\n");
    write_defined(out, report_fields, report);
    if (report->task != CUTLINE_BINARY || !report->scored)
        write_defined(out, overall_metric_fields, report);
    markup(out, "</dl>\n");
}

static void open_table_of(document *out, const char *title, const char *owner,
                          const char *first_heading)
{
    markup(out,
           "<section>\n<h2>%s%s</h2>\n<div class=\"scroll\" tabindex=\"0\"><table>\n"
           "<thead><tr><th>%s</th>",
           title, owner, first_heading);
}

static void open_table(document *out, const char *title, const char *first_heading)
{
    open_table_of(out, title, "", first_heading);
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
    for (const field *what = point_fields; what->name; what++) {
        if (!is_for_people(what, result) || (what == point_fields && !report->scored))
            continue;
        open_row(out, what->heading);
        write_cell(out, what, &report->metrics, report->intervals);
        if (advised && what == point_fields)
            write_threshold(out, &report->recommended);
        else if (advised)
            write_cell(out, what, &report->recommended.point, nullptr);
        close_row(out);
    }
    close_table(out);
}

typedef subject subject_source(const evaluation *result, size_t index);

static bool is_ever_defined(const field *what, const evaluation *result, subject_source *source,
                            size_t count)
{
    for (size_t i = 0; i < count; i++) {
        subject row = source(result, i);
        if (!isnan(field_number(what, &row)))
            return true;
    }
    return false;
}

static void write_subjects(document *out, const evaluation *result, const char *title,
                           const char *kind, const field *measures, subject_source *source,
                           size_t count)
{
    const field *shown[countof(quality_columns)];
    size_t columns = 0;
    for (const field *what = measures; what->name; what++)
        if (is_for_people(what, result) && is_ever_defined(what, result, source, count))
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
            if (shown[column] == advice_columns)
                write_threshold(out, row.advice);
            else
                write_cell(out, shown[column], &row,
                           measures == advice_columns ? nullptr : row.intervals);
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
                   .advice = &report->recommended,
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
                   .advice = &class->recommended,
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
    const pair_line first = pair_line_of(result, comparison->pairs);
    for (const pair_cell *cell = first.cells; cell->heading; cell++)
        markup(out, "<th>%s</th>", cell->heading);
    open_body(out);
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const cutline_pair *pair = &comparison->pairs[i];
        const pair_line line = pair_line_of(result, pair);
        markup(out, "<tr><th scope=\"row\"><bdi>%s</bdi> minus <bdi>%s</bdi></th>",
               result->model_names[pair->a], result->model_names[pair->b]);
        for (const pair_cell *cell = line.cells; cell->heading; cell++) {
            markup(out, "<td>%s", cell->value.text);
            if (cell->interval)
                write_interval(out, *cell->interval);
            markup(out, "</td>");
        }
        close_row(out);
    }
    close_table(out);
}

typedef struct title {
    char text[128];
} title;

static title titled(const char *start, const char *end)
{
    title out;
    snprintf(out.text, sizeof out.text, "%s %s", start, end);
    return out;
}

/* `first` heads the column of names. */
static void write_groups(document *out, const evaluation *result, const char *first)
{
    const cutline_report *report = result->reports;
    bool binary = report->task == CUTLINE_BINARY;
    write_subjects(out, result,
                   titled(binary ? "Groups," : "Groups, with macro averages over classes,",
                          prose_basis(result, report).text)
                       .text,
                   first, quality_columns, group_at, report->group_count);
    if (binary && report->recommended.found)
        write_subjects(out, result,
                       titled("Groups, at the recommended threshold",
                              prose_threshold(&report->recommended).text)
                           .text,
                       first, advice_columns, group_at_recommended, report->group_count);
}

static void write_worst_rows(document *out, const evaluation *result, size_t index)
{
    const cutline_report *report = &result->reports[index];
    if (report->worst_count == 0)
        return;
    for (size_t i = 0; i <= report->worst_count; i++) {
        worst_line line;
        worst_line_fill(&line, result, report, i);
        if (i > 0)
            open_row(out, line.cells[0]);
        else if (result->model_names)
            open_table_of(out, "Worst rows of ", result->model_names[index], line.cells[0]);
        else
            open_table(out, "Worst rows", line.cells[0]);
        for (const char **cell = line.cells + 1; *cell; cell++)
            markup(out, i > 0 ? "<td><bdi>%s</bdi></td>" : "<th>%s</th>", *cell);
        (i > 0 ? close_row : open_body)(out);
    }
    close_table(out);
}

static void write_comparison(document *out, const evaluation *result)
{
    size_t models = result->report_count;
    write_subjects(out, result, "Models", "Model", quality_columns, model_at, models);
    write_pairs(out, result);
    write_subjects(out, result, "Recommended thresholds", "Model", advice_columns, model_at,
                   models);
    for (size_t i = 0; i < models; i++) {
        evaluation model = *result;
        model.reports += i;
        write_groups(out, &model, result->model_names[i]);
        write_worst_rows(out, result, i);
    }
}

static void write_target_row(void *out, const target_row *row)
{
    const char *first = row->owner ? row->owner : row->cells[0];
    if (row->headings)
        open_table(out, "Requested points", first);
    else
        open_row(out, first);
    for (size_t i = row->owner ? 0 : 1; i < TARGET_COLUMNS; i++)
        markup(out, row->headings ? "<th>%s</th>" : "<td>%s</td>", row->cells[i]);
    if (row->headings)
        open_body(out);
    else
        close_row(out);
}

void write_tables(document *out, const evaluation *result)
{
    if (result->settings.at_count > 0) {
        each_target_row(result, write_target_row, out);
        close_table(out);
    }
    if (result->comparison) {
        write_comparison(out, result);
        return;
    }
    size_t classes = result->reports->class_count;
    phrase basis = prose_basis(result, result->reports);
    bool binary = result->reports->task == CUTLINE_BINARY;
    if (binary)
        write_operating_points(out, result);
    write_subjects(out, result, titled("Classes,", basis.text).text, "Class", quality_columns,
                   class_at, classes);
    write_subjects(out, result, titled("Averages over classes,", basis.text).text, "Average",
                   quality_columns, average_at, 3);
    if (!binary && result->reports->scored)
        write_subjects(out, result, "Recommended thresholds, each class against the rest", "Class",
                       advice_columns, class_at, classes);
    write_groups(out, result, "Group");
    write_worst_rows(out, result, 0);
}

static void write_leaf(void *out, const char *path, const cursor *leaf)
{
    document value = {.ctx = ((document *)out)->ctx};
    write_json_value(&value, leaf);
    open_row(out, path);
    markup(out, "<td>");
    char piece[256] = "";
    if (!value.deferred && value.text)
        markup(out, "%s", value.text);
    else /* a long array, which holds only numbers */
        for (size_t length; (length = document_read(&value, piece, sizeof piece));)
            document_append(out, piece, length);
    markup(out, "</td>");
    close_row(out);
    ((document *)out)->failed |= value.failed;
    document_free(&value);
}

void write_named_fields(document *out, cursor root)
{
    root.holding &= root.whole ? ~(IF_AT | IF_WORST) : ANY_CONDITIONS; /* they have tables */
    root.whole = false;
    open_table(out, "Fields", "Path");
    markup(out, "<th>Value</th>");
    open_body(out);
    cursor_each_leaf(&root, write_leaf, out);
    close_table(out);
}
