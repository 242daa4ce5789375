#include "api/output/text.h"

#include "api/output/cost_prose.h"
#include "api/output/json.h"
#include "api/output/pair_table.h"
#include "api/output/prose.h"
#include "api/output/target_table.h"
#include "api/output/terminal.h"
#include "api/output/test_sentence.h"
#include "api/output/verdict_text.h"
#include "api/output/worst_table.h"
#include "api/report/interval_fields.h"
#include "api/report/schema.h"
#include "api/report/warning.h"

#include <math.h>
#include <stdcountof.h>
#include <stdio.h>

constexpr size_t MOST_MATRIX_CLASSES = 26;
constexpr size_t MOST_WARNINGS = 20;
constexpr size_t WARNING_INDENT = 2;
static_assert(MOST_MATRIX_CLASSES < GRID_MAX_COLUMNS, "the matrix fits in a grid");

static void add_range(grid *sheet, cutline_interval range)
{
    char text[2 * sizeof(figure) + 4] = "";
    if (!isnan(range.low))
        snprintf(text, sizeof text, "[%s, %s]", prose_rate(range.low).text,
                 prose_rate(range.high).text);
    grid_cell(sheet, text);
}

static void add_value(grid *sheet, const field *what, const void *holder,
                      const cutline_intervals *intervals)
{
    grid_cell(sheet, prose_field(what, field_number(what, holder)).text);
    if (intervals)
        add_range(sheet, interval_named(intervals, what->name));
}

static void add_cells(grid *sheet, const char *const *texts)
{
    while (*texts)
        grid_cell(sheet, *texts++);
}

#define ADD_CELLS(sheet, ...) add_cells(sheet, (const char *const[]){__VA_ARGS__, nullptr})

static void add_rates(grid *sheet, const double *rates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        grid_cell(sheet, prose_rate(rates[i]).text);
}

#define ADD_RATES(sheet, ...)                                                                      \
    add_rates(sheet, (const double[]){__VA_ARGS__}, countof((double[]){__VA_ARGS__}))

static void finish_section(grid *sheet, document *out)
{
    if (sheet->cells.length > 0)
        document_text(out, "\n");
    grid_finish(sheet, out);
}

/* A table under a line that says how the rows were called. */
static void finish_titled(grid *sheet, document *out, const char *title, phrase basis)
{
    document_printf(out, "\n%s, %s:\n", title, basis.text);
    grid_finish(sheet, out);
}

/* Appends the paragraph that was built in `words`, and frees that. */
static void finish_paragraph(document *words, document *out, size_t indent)
{
    out->failed |= words->failed;
    if (!out->failed)
        write_wrapped(out, words->text, indent);
    document_free(words);
}

static void write_heading(document *out, const evaluation *result)
{
    const cutline_report *report = result->reports;
    document words = {.ctx = out->ctx};
    document_printf(&words, "%s row%s", prose_amount((double)report->rows).text,
                    report->rows == 1 ? "" : "s");
    if (result->batches > 0)
        document_printf(&words, " in %zu batch%s", result->batches,
                        result->batches == 1 ? "" : "es");
    if (result->batch->rows_dropped > 0)
        document_printf(&words, " (%s more dropped)",
                        prose_amount((double)result->batch->rows_dropped).text);
    if (result->batch->rows_ignored > 0)
        document_printf(&words, " (%s more ignored)",
                        prose_amount((double)result->batch->rows_ignored).text);
    if (report->task == CUTLINE_BINARY)
        document_printf(&words, "; the positive class is %s (%s).", class_name(result, 1),
                        prose_percent(report->prevalence).text);
    else
        document_printf(&words, ", %s with %zu classes.",
                        option_describe(OPTION_TASK)->choices[report->task], report->class_count);
    if (report->intervals || (result->comparison && pairs_have_intervals(result)))
        document_printf(
            &words, " Brackets hold %g%% intervals.",
            100 * (result->comparison ? result->comparison->confidence : report->confidence));
    finish_paragraph(&words, out, 0);
}

static void add_defined(grid *sheet, const field *measures, const cutline_report *report)
{
    for (const field *what = measures; what->name; what++)
        if (what->heading && !what->detail && !isnan(field_number(what, report))) {
            grid_cell(sheet, what->heading);
            add_value(sheet, what, report, report->intervals);
            grid_end_row(sheet);
        }
}

static void write_headline(document *out, const cutline_report *report)
{
    grid sheet = grid_begin(out);
    sheet.headless = true;
    add_defined(&sheet, report_fields, report);
    if (report->task != CUTLINE_BINARY)
        add_defined(&sheet, overall_metric_fields, report);
    finish_section(&sheet, out);
}

static void write_points(document *out, const evaluation *result)
{
    const cutline_report *report = result->reports;
    bool advised = report->recommended.found;
    grid sheet = grid_begin(out);
    ADD_CELLS(&sheet, "", isnan(report->metrics.threshold) ? "As predicted" : "As evaluated",
              report->intervals ? "" : nullptr);
    grid_cell(&sheet, advised ? "Recommended" : "");
    grid_end_row(&sheet);
    for (const field *what = point_fields; what->name; what++) {
        if (what->detail || !is_for_people(what, result) ||
            (what == point_fields && !report->scored))
            continue;
        grid_cell(&sheet, what->heading);
        add_value(&sheet, what, &report->metrics, report->intervals);
        if (advised && what == point_fields)
            grid_cell(&sheet, prose_threshold(&report->recommended).text);
        else if (advised)
            add_value(&sheet, what, &report->recommended.point, nullptr);
        grid_end_row(&sheet);
    }
    finish_section(&sheet, out);
}

static void write_confusion_matrix(document *out, const evaluation *result)
{
    size_t side = result->reports->class_count;
    grid sheet = grid_begin(out);
    grid_cell(&sheet, "True \\ called");
    for (size_t column = 0; column < side; column++)
        grid_cell(&sheet, class_name(result, column));
    grid_end_row(&sheet);
    for (size_t row = 0; row < side; row++) {
        grid_cell(&sheet, class_name(result, row));
        for (size_t column = 0; column < side; column++)
            grid_cell(&sheet, prose_amount(result->reports->confusion[row * side + column]).text);
        grid_end_row(&sheet);
    }
    finish_titled(&sheet, out, "Confusion matrix", prose_basis(result, result->reports));
}

static void add_average(grid *sheet, const char *name, const cutline_average *average, bool scored)
{
    ADD_CELLS(sheet, name, "");
    ADD_RATES(sheet, average->precision, average->recall, average->f1);
    if (scored)
        ADD_RATES(sheet, average->auroc, average->auprc);
    grid_end_row(sheet);
}

static void write_classes(document *out, const evaluation *result)
{
    const cutline_report *report = result->reports;
    grid sheet = grid_begin(out);
    ADD_CELLS(&sheet, "Class", "Support", "Precision", "Recall", "F1");
    if (report->scored)
        ADD_CELLS(&sheet, "AUROC", "AUPRC", "Recommended cut");
    grid_end_row(&sheet);
    for (size_t i = 0; i < report->class_count; i++) {
        const cutline_class *entry = &report->classes[i];
        ADD_CELLS(&sheet, class_name(result, i), prose_amount(entry->support).text);
        ADD_RATES(&sheet, entry->metrics.precision, entry->metrics.recall, entry->metrics.f1);
        if (report->scored) {
            ADD_RATES(&sheet, entry->auroc, entry->auprc);
            grid_cell(&sheet, prose_threshold(&entry->recommended).text);
        }
        grid_end_row(&sheet);
    }
    add_average(&sheet, "(macro)", &report->macro, report->scored);
    add_average(&sheet, "(weighted)", &report->weighted, report->scored);
    add_average(&sheet, "(micro)", &report->micro, report->scored);
    finish_titled(&sheet, out, "Classes", prose_basis(result, report));
}

static bool has_auroc_interval(const cutline_report *report)
{
    return report->intervals && report->task == CUTLINE_BINARY;
}

/* Groups and models have one line each. With many classes, the rates are macro averages. */
static grid begin_summaries(const document *out, const char *noun, const cutline_report *whole)
{
    grid sheet = grid_begin(out);
    ADD_CELLS(&sheet, noun, "Rows");
    if (whole->scored) {
        ADD_CELLS(&sheet, "AUROC", has_auroc_interval(whole) ? "" : nullptr);
        grid_cell(&sheet, "AUPRC");
    }
    ADD_CELLS(&sheet, "Accuracy", "Precision", "Recall", "F1");
    grid_end_row(&sheet);
    return sheet;
}

static void add_summary(grid *sheet, const char *name, const cutline_report *report,
                        const cutline_report *whole)
{
    const cutline_point *at = &report->metrics;
    const cutline_average *macro = &report->macro;
    ADD_CELLS(sheet, name, prose_amount((double)report->rows).text);
    if (whole->scored) {
        ADD_RATES(sheet, report->auroc);
        if (has_auroc_interval(whole))
            add_range(sheet, interval_named(report->intervals, "auroc"));
        ADD_RATES(sheet, report->auprc);
    }
    if (report->task == CUTLINE_BINARY)
        ADD_RATES(sheet, at->accuracy, at->precision, at->recall, at->f1);
    else
        ADD_RATES(sheet, at->accuracy, macro->precision, macro->recall, macro->f1);
    grid_end_row(sheet);
}

/* `statistic` is an offset into a cutline_spread. */
static void add_spreads(grid *sheet, const char *name, const cutline_report *whole,
                        const cutline_group_summary *summary, size_t statistic)
{
    const cutline_spread *columns[] = {&summary->auroc,     &summary->auprc,  &summary->accuracy,
                                       &summary->precision, &summary->recall, &summary->f1};
    ADD_CELLS(sheet, name, "");
    for (size_t i = whole->scored ? 0 : 2; i < countof(columns); i++) {
        ADD_RATES(sheet, *(const double *)((const char *)columns[i] + statistic));
        if (i == 0 && has_auroc_interval(whole))
            grid_cell(sheet, "");
    }
    grid_end_row(sheet);
}

static void write_groups(document *out, const evaluation *result, size_t index)
{
    const cutline_report *whole = &result->reports[index];
    grid sheet =
        begin_summaries(out, result->model_names ? result->model_names[index] : "Group", whole);
    for (size_t i = 0; i < whole->group_count; i++)
        add_summary(&sheet, result->group_labels[i].text, &whole->groups[i], whole);
    if (whole->task == CUTLINE_BINARY) {
        add_spreads(&sheet, "(mean)", whole, &result->group_summaries[index],
                    offsetof(cutline_spread, mean));
        add_spreads(&sheet, "(gap)", whole, &result->group_summaries[index],
                    offsetof(cutline_spread, gap));
    }
    finish_titled(&sheet, out, "Groups", prose_basis(result, whole));
}

static phrase models_basis(const evaluation *result)
{
    const phrase first = prose_basis(result, result->reports);
    for (size_t i = 1; i < result->report_count; i++)
        if (strcmp(prose_basis(result, &result->reports[i]).text, first.text) != 0)
            return isnan(result->reports[i].metrics.threshold + result->reports->metrics.threshold)
                       ? (phrase){"each by its own rule"}
                       : (phrase){"each at its own threshold"};
    return first;
}

static void write_models(document *out, const evaluation *result)
{
    const cutline_report *fullest = result->reports;
    for (size_t i = 0; i < result->report_count && !fullest->scored; i++)
        fullest = &result->reports[i];
    grid sheet = begin_summaries(out, "Model", fullest);
    for (size_t i = 0; i < result->report_count; i++)
        add_summary(&sheet, result->model_names[i], &result->reports[i], fullest);
    finish_titled(&sheet, out, "Models", models_basis(result));
}

static void write_pairs(document *out, const evaluation *result)
{
    grid sheet = grid_begin(out);
    for (size_t i = 0; i <= result->comparison->pair_count; i++) {
        const cutline_pair *pair = &result->comparison->pairs[i > 0 ? i - 1 : 0];
        const pair_line line = pair_line_of(result, pair);
        ADD_CELLS(&sheet, i ? result->model_names[pair->a] : "Model",
                  i ? result->model_names[pair->b] : "minus");
        for (const pair_cell *cell = line.cells; cell->heading; cell++) {
            grid_cell(&sheet, i ? cell->value.text : cell->heading);
            if (cell->interval)
                add_range(&sheet, i ? *cell->interval : (cutline_interval){NAN, NAN});
        }
        grid_end_row(&sheet);
    }
    finish_section(&sheet, out);
}

static void write_worst_rows(document *out, const evaluation *result, size_t index)
{
    const cutline_report *report = &result->reports[index];
    if (report->worst_count == 0)
        return;
    grid sheet = grid_begin(out);
    for (size_t i = 0; i <= report->worst_count; i++) {
        worst_line line;
        worst_line_fill(&line, result, report, i);
        add_cells(&sheet, line.cells);
        grid_end_row(&sheet);
    }
    document words = {.ctx = out->ctx};
    document_printf(&words, "Worst rows%s%s:", result->model_names ? " of " : "",
                    result->model_names ? result->model_names[index] : "");
    document_text(out, "\n");
    finish_paragraph(&words, out, 0);
    grid_finish(&sheet, out);
}

static void write_tests(document *out, const evaluation *result)
{
    const size_t width = result->tested.count;
    for (size_t i = 0; i < result->comparison->pair_count * width; i++) {
        document words = {.ctx = out->ctx};
        write_test_sentence(&words, result, &result->comparison->pairs[i / width], i % width);
        document_text(out, i == 0 || out->markdown ? "\n" : "");
        finish_paragraph(&words, out, WARNING_INDENT);
    }
}

static void write_advice(document *out, const evaluation *result, size_t index)
{
    document words = {.ctx = out->ctx};
    if (result->model_names)
        document_printf(&words, "%s: ", result->model_names[index]);
    write_recommendation(&words, result, &result->reports[index].recommended);
    document_text(out, "\n");
    finish_paragraph(&words, out, 0);
}

static void write_note(document *out, const char *owner, const char *note)
{
    document words = {.ctx = out->ctx};
    if (owner)
        document_printf(&words, "%s: ", owner);
    document_text(&words, note);
    document_text(out, "\n");
    finish_paragraph(&words, out, 0);
}

typedef struct warning_list {
    document *out;
    size_t count;
} warning_list;

static void list_warning(void *argument, const char *owner, const char *, const char *message)
{
    warning_list *list = argument;
    if (list->count++ >= MOST_WARNINGS)
        return;
    document words = {.ctx = list->out->ctx};
    if (owner)
        document_printf(&words, "Warning (%s): %s", owner, message);
    else
        document_printf(&words, "Warning: %s", message);
    document_text(list->out, list->count == 1 || list->out->markdown ? "\n" : "");
    finish_paragraph(&words, list->out, WARNING_INDENT);
}

static void write_warnings(document *out, const evaluation *result)
{
    warning_list list = {.out = out};
    evaluation_all_warnings(result, list_warning, &list);
    if (list.count > MOST_WARNINGS)
        document_printf(out, "The JSON report lists %zu more.\n", list.count - MOST_WARNINGS);
}

static void write_one_model(document *out, const evaluation *result)
{
    const cutline_report *report = result->reports;
    write_headline(out, report);
    if (report->task == CUTLINE_BINARY)
        write_points(out, result);
    else
        write_classes(out, result);
    if (report->confusion && report->class_count <= MOST_MATRIX_CLASSES)
        write_confusion_matrix(out, result);
}

static void add_target_row(void *sheet, const target_row *row)
{
    if (row->owner)
        grid_cell(sheet, row->owner);
    for (size_t i = 0; i < TARGET_COLUMNS; i++)
        grid_cell(sheet, row->cells[i]);
    grid_end_row(sheet);
}

static void write_targets(document *out, const evaluation *result)
{
    grid sheet = grid_begin(out);
    each_target_row(result, add_target_row, &sheet);
    finish_section(&sheet, out);
}

static void write_usual(document *out, const evaluation *result)
{
    const cutline_report *first = result->reports;
    write_heading(out, result);
    if (result->comparison) {
        write_models(out, result);
        write_pairs(out, result);
    } else {
        write_one_model(out, result);
    }
    if (result->settings.at_count > 0)
        write_targets(out, result);
    if (result->comparison)
        write_tests(out, result);
    for (size_t i = 0; first->group_count > 0 && i < result->report_count; i++)
        write_groups(out, result, i);
    for (size_t i = 0; i < result->report_count; i++)
        write_worst_rows(out, result, i);
    for (size_t i = 0; first->task == CUTLINE_BINARY && i < result->report_count; i++)
        if (result->reports[i].scored)
            write_advice(out, result, i);
    write_cost_notes(out, result, write_note);
}

/* With every digit, since a script may read it. */
static void write_leaf(void *out, const char *path, const cursor *leaf)
{
    write_printable(out, path);
    document_text(out, ": ");
    write_json_value(out, leaf);
    document_text(out, "\n");
}

static void write_verdict(document *out, const evaluation *result)
{
    document_text(out, out->markdown ? "### " : "");
    write_verdict_headline(out, result);
    document_text(out, out->markdown ? "\n\n" : "\n");
    for (size_t i = 0; i < result->verdict.count; i++) {
        document words = {.ctx = out->ctx};
        write_check_sentence(&words, &result->verdict.checks[i]);
        document_text(out, out->markdown ? "- " : "  ");
        finish_paragraph(&words, out, 2 * WARNING_INDENT);
    }
    document_text(out, "\n");
}

void write_text(document *out, const evaluation *result)
{
    cursor root = cursor_at_root(result);
    root.holding &= ~IF_GATED; /* the verdict is given in words */
    if (result->verdict.count > 0)
        write_verdict(out, result);
    if (root.whole)
        write_usual(out, result);
    if (root.named && root.named->members) {
        document_text(out, root.whole ? "\n" : "");
        root.holding &=
            root.whole ? ~(IF_AT | IF_WORST) : ANY_CONDITIONS; /* they have had tables */
        root.whole = false;
        /* Each line starts with a name of ours, so none can close the fence. */
        const char *fence = out->markdown ? "```\n" : "";
        document_text(out, fence);
        cursor_each_leaf(&root, write_leaf, out);
        document_text(out, fence);
    }
    write_warnings(out, result);
}

void write_markdown(document *out, const evaluation *result)
{
    out->markdown = true;
    write_text(out, result);
}
