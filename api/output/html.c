#include "api/output/html.h"

#include "api/output/cost_prose.h"
#include "api/output/cut_table.h"
#include "api/output/html_tables.h"
#include "api/output/markup.h"
#include "api/output/plots/svg.h"
#include "api/output/prose.h"
#include "api/output/series_prose.h"
#include "api/output/test_sentence.h"
#include "api/output/verdict_text.h"
#include "api/report/warning.h"

#include <math.h>
#include <stdcountof.h>

const char report_css[] = {
#embed "report.css" suffix(, 0)
};

constexpr size_t MAX_LISTED_WARNINGS = 20;
constexpr size_t MAX_LISTED_COLUMNS = 12;

static void write_summary(document *out, const evaluation *result)
{
    static const char *const tasks[] = {"Binary", "Multiclass", "Multilabel"};
    const cutline_report *report = result->reports;
    markup(out, "<p class=\"summary\">%s · %s rows", tasks[report->task],
           prose_amount((double)report->rows).text);
    if (result->batch->rows_dropped > 0)
        markup(out, " (%s more dropped)", prose_amount((double)result->batch->rows_dropped).text);
    if (result->batch->rows_ignored > 0)
        markup(out, " (%s more ignored)", prose_amount((double)result->batch->rows_ignored).text);
    if (result->batches > 0)
        markup(out, " in %zu %s", result->batches, result->batches == 1 ? "batch" : "batches");
    if (report->task == CUTLINE_BINARY)
        markup(out, " · positive class <b id=\"positive-class\"><bdi>%s</bdi></b> (%s)",
               class_name(result, 1), prose_percent(report->prevalence).text);
    else
        markup(out, " · %s classes", prose_amount((double)report->class_count).text);
    if (report->group_count > 0)
        markup(out, " · %s groups", prose_amount((double)report->group_count).text);
    if (result->comparison)
        markup(out, " · %zu models", result->report_count);
    markup(out, "</p>\n");
}

static void write_column_names(document *out, const char *use, const name_list *names)
{
    constexpr size_t most = MAX_LISTED_COLUMNS;
    if (names->count == 0)
        return;
    markup(out, "<span data-role=\"%s\">%s:", use, use);
    for (size_t i = 0; i < names->count; i++)
        markup(out, i < most ? " <code>%s</code>" : "<code hidden=\"\">%s</code>", names->items[i]);
    if (names->count > most)
        markup(out, " and %zu more", names->count - most);
    markup(out, "</span>\n");
}

static void write_footer(document *out, const evaluation *result)
{
    markup(out, "<footer>\n<p class=\"columns\">\n");
    for (role which = 0; which < ROLE_COUNT; which++)
        write_column_names(out, name_of_role(which), &result->batch->columns[which].sources);
    write_column_names(out, "ignored", &result->batch->ignored);
    markup(out, "</p>\n<p>");
    double level =
        result->comparison ? result->comparison->confidence : result->reports->confidence;
    if (!isnan(level))
        markup(out, "Ranges are %g%% confidence intervals. ", round(level * 1e8) / 1e6);
    const cutline_options *asked = &result->options->metrics;
    if (!isnan(asked->prevalence))
        markup(out, "The classes are reweighted to a prevalence of %g. ", asked->prevalence);
    if (asked->beta != 1)
        markup(out, "F-beta is for beta = %g. ", asked->beta);
    if (asked->top_k > 0)
        markup(out, "Top-k accuracy is for k = %zu. ", asked->top_k);
    if (asked->transform != CUTLINE_TRANSFORM_NONE)
        markup(out, "Scores and thresholds are probabilities, after %s. ",
               option_describe(OPTION_TRANSFORM)->choices[asked->transform]);
    if (result->reports->scored)
        markup(out,
               "A row is called positive when its score is at or %s the threshold. AUPRC "
               "is average precision. ",
               asked->direction == CUTLINE_LOWER ? "below" : "above");
    markup(out, "Made by cutline %s.</p>\n</footer>\n", cutline_version());
}

static void write_advice(document *out, const evaluation *result)
{
    if (result->task != CUTLINE_BINARY || !table_is_scored(result->batch))
        return;
    markup(out, "<section class=\"advice\">\n<h2>Recommendation</h2>\n");
    for (size_t i = 0; i < result->report_count; i++) {
        if (!result->reports[i].scored)
            continue;
        markup(out, "<p>");
        if (result->comparison)
            markup(out, "<b><bdi>%s</bdi>.</b> ", result->model_names[i]);
        write_recommendation(out, result, &result->reports[i].recommended);
        markup(out, "</p>\n");
    }
    markup(out, "</section>\n");
    write_cut_table(out, result);
}

static void write_note(document *out, const char *owner, const char *note)
{
    markup(out, "<p>");
    if (owner)
        markup(out, "<b><bdi>%s</bdi>.</b> ", owner);
    markup(out, "%s</p>\n", note);
}

typedef struct warning_list {
    document *out;
    size_t count;
} warning_list;

static void list_warning(void *argument, const char *owner, const char *code, const char *message)
{
    warning_list *list = argument;
    if (list->count++ == 0)
        markup(list->out, "<section class=\"warnings\">\n<h2>Warnings</h2>\n<ul>\n");
    if (list->count > MAX_LISTED_WARNINGS)
        return;
    markup(list->out, "<li data-code=\"%s\">", code);
    if (owner)
        markup(list->out, "<b><bdi>%s</bdi>.</b> ", owner);
    markup(list->out, "%s</li>\n", message);
}

static void write_warnings(document *out, const evaluation *result)
{
    warning_list list = {.out = out};
    evaluation_all_warnings(result, list_warning, &list);
    if (list.count > MAX_LISTED_WARNINGS)
        markup(out, "<li>And %s more, which the JSON report lists.</li>\n",
               prose_amount((double)(list.count - MAX_LISTED_WARNINGS)).text);
    if (list.count > 0)
        markup(out, "</ul>\n</section>\n");
}

static void write_plots(document *out, const evaluation *result)
{
    static const plot_kind order[] = {PLOT_ROC, PLOT_PR, PLOT_COST, PLOT_CALIBRATION,
                                      PLOT_CONFUSION};
    markup(out, "<div class=\"plots\">\n");
    for (size_t i = 0; i < countof(order); i++)
        plot_draw(out, result, order[i]); /* one that does not exist is left out */
    markup(out, "</div>\n");
}

static void write_verdict(document *out, const evaluation *result)
{
    markup(out, "<section class=\"verdict %s\">\n<h2>",
           result->verdict.passed ? "passed" : "failed");
    write_verdict_headline(out, result);
    markup(out, "</h2>\n<ul>\n");
    for (size_t i = 0; i < result->verdict.count; i++) {
        document words = {.ctx = out->ctx};
        write_check_sentence(&words, &result->verdict.checks[i]);
        markup(out, "<li>%s</li>\n", words.failed ? "" : words.text);
        out->failed |= words.failed;
        document_free(&words);
    }
    markup(out, "</ul>\n</section>\n");
}

static void write_tests(document *out, const evaluation *result)
{
    const size_t width = result->tested.count;
    markup(out, "<section>\n<h2>Tests</h2>\n<ul>\n");
    for (size_t i = 0; i < result->comparison->pair_count * width; i++) {
        document words = {.ctx = out->ctx};
        write_test_sentence(&words, result, &result->comparison->pairs[i / width], i % width);
        markup(out, "<li>%s</li>\n", words.failed ? "" : words.text);
        out->failed |= words.failed;
        document_free(&words);
    }
    markup(out, "</ul>\n</section>\n");
}

static void open_page(document *out, const char *title)
{
    /* A saved file has no headers, so it carries its own policy. */
    markup(out,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
           "<title>%s</title>\n<style>\n",
           title);
    document_text(out, report_css);
    markup(out, "</style>\n</head>\n<body>\n<article class=\"report\">\n<h1>%s</h1>\n", title);
}

static void close_page(document *out)
{
    markup(out, "</article>\n</body>\n</html>\n");
}

void write_series_html(document *out, const evaluation *result)
{
    open_page(out, "Classifier over time");
    write_series_sections(out, result);
    close_page(out);
}

void write_html(document *out, const evaluation *result)
{
    open_page(out, result->comparison ? "Model comparison" : "Classifier report");
    write_summary(out, result);
    cursor root = cursor_at_root(result);
    root.holding &= ~IF_GATED; /* the verdict is given in words */
    if (result->verdict.count > 0)
        write_verdict(out, result);
    if (root.whole && result->tested.count > 0)
        write_tests(out, result);
    if (root.whole) {
        write_advice(out, result);
        write_cost_notes(out, result, write_note);
    }
    if (root.whole && !result->comparison)
        write_headline(out, result->reports);
    if (root.named && root.named->members)
        write_named_fields(out, root);
    write_warnings(out, result);
    if (root.whole) {
        write_plots(out, result);
        write_tables(out, result);
    }
    write_footer(out, result);
    close_page(out);
}
