#include "api/output/people/html.h"

#include "api/output/markup.h"
#include "api/output/people/html_medium.h"

#include <math.h>

const char report_css[] = {
#embed "report.css" suffix(, 0)
};

static constexpr size_t MAX_LISTED_COLUMNS = 12;

static void describe_rows(document *out, const evaluation *result)
{
    static const char *const tasks[] = {"Binary", "Multiclass", "Multilabel"};
    const cutline_report *report = result->reports;
    markup(out, "%s · ", tasks[report->task]);
    write_row_counts(out, result);
    if (report->task == CUTLINE_BINARY)
        markup(out, " · positive class <b id=\"positive-class\"><bdi>%s</bdi></b> (%s)",
               class_name(result, 1), prose_percent(report->prevalence).text);
    else
        markup(out, " · %s classes", prose_amount((double)report->class_count).text);
    if (report->group_count > 0)
        markup(out, " · %s groups", prose_amount((double)report->group_count).text);
    if (result->comparison)
        markup(out, " · %zu models", result->report_count);
    markup(out, " · ");
}

static void write_summary(document *out, const evaluation *result)
{
    const options *chosen = result->options;
    instant_text day = instant_format(chosen->now);
    *strchr(day.text, 'T') = '\0';
    markup(out, "<p class=\"summary\">");
    if (!result->series)
        describe_rows(out, result);
    markup(out, "<span class=\"source\">from <bdi>%s</bdi>, <time>%s</time></span></p>\n",
           chosen->source.count > 0 ? chosen->source.items[0] : "the rows that were sent",
           day.text);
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

static const char *title_of(const evaluation *result)
{
    if (result->options->title.count > 0)
        return result->options->title.items[0];
    return result->series       ? "Classifier over time"
           : result->comparison ? "Model comparison"
                                : "Classifier report";
}

void write_html(document *out, const evaluation *result)
{
    /* A saved file has no headers, so it carries its own policy. */
    markup(out,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
           "<title>%s</title>\n<style>\n",
           title_of(result));
    document_text(out, report_css);
    markup(out, "</style>\n</head>\n<body>\n<article class=\"report\">\n<h1>%s</h1>\n",
           title_of(result));
    write_summary(out, result);
    write_html_sections(out, result);
    if (!result->series)
        write_footer(out, result);
    markup(out, "</article>\n</body>\n</html>\n");
}
