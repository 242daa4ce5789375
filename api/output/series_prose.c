#include "api/output/series_prose.h"

#include "api/output/markup.h"
#include "api/output/plots/over_time.h"
#include "api/output/prose.h"
#include "api/output/terminal.h"
#include "api/report/time_series.h"

static constexpr size_t FIELDS_IN_GRID = 10;
static constexpr size_t MOST_WARNINGS = 20;

static figure figure_at(const time_series *series, size_t slice, size_t index, size_t step)
{
    return prose_field(&(field){.unit = series->fields[index].unit},
                       series_values(series, slice, index)[step]);
}

/* Fields from `first` on, as many as fit. Gives the next. */
static size_t write_grid(document *out, const time_series *series, size_t slice, size_t first)
{
    size_t shown[FIELDS_IN_GRID], count = 0;
    for (; first < series->field_count && count < FIELDS_IN_GRID; first++)
        if (series_has(series, slice, first))
            shown[count++] = first;
    if (count == 0)
        return first;
    grid sheet = grid_begin(out);
    grid_cell(&sheet, "time");
    for (size_t i = 0; i < count; i++)
        grid_cell(&sheet, series->fields[shown[i]].path);
    grid_end_row(&sheet);
    for (size_t step = 0; step < series->steps.count; step++) {
        grid_cell(&sheet, step_name(&series->steps, step).text);
        for (size_t i = 0; i < count; i++)
            grid_cell(&sheet, figure_at(series, slice, shown[i], step).text);
        grid_end_row(&sheet);
    }
    document_text(out, out->length > 0 ? "\n" : "");
    grid_finish(&sheet, out);
    return first;
}

static void write_paragraph(document *out, const char *lead, const char *text)
{
    document words = {.ctx = out->ctx};
    document_printf(&words, "%s: %s", lead, text);
    document_text(out, "\n");
    out->failed |= words.failed;
    if (!out->failed)
        write_wrapped(out, words.text, 2);
    document_free(&words);
}

void write_series_text(document *out, const evaluation *result)
{
    const time_series *series = result->series;
    for (size_t slice = 0; slice <= series->group_count && !out->failed; slice++) {
        if (slice > 0)
            write_paragraph(out, "Group", series->group_labels[slice - 1].text);
        for (size_t next = 0; next < series->field_count;)
            next = write_grid(out, series, slice, next);
    }
    for (size_t i = 0; i < series->warning_count && i < MOST_WARNINGS; i++)
        write_paragraph(out, "Warning", series_warning_text(series, i).text);
    if (series->warning_count > MOST_WARNINGS)
        write_paragraph(out, "Warning", "There are more, which the JSON report lists.");
}

void write_series_markdown(document *out, const evaluation *result)
{
    out->markdown = true;
    write_series_text(out, result);
}

static void write_table(document *out, const time_series *series, size_t slice)
{
    markup(out,
           "<section>\n<h2><bdi>%s</bdi></h2>\n<div class=\"scroll\" tabindex=\"0\"><table>\n"
           "<thead><tr><th>time</th>",
           slice ? series->group_labels[slice - 1].text : "All rows");
    for (size_t i = 0; i < series->field_count; i++)
        if (series_has(series, slice, i))
            markup(out, "<th>%s</th>", series->fields[i].path);
    markup(out, "</tr></thead>\n<tbody>\n");
    for (size_t step = 0; step < series->steps.count; step++) {
        markup(out, "<tr><th>%s</th>", step_name(&series->steps, step).text);
        for (size_t i = 0; i < series->field_count; i++)
            if (series_has(series, slice, i))
                markup(out, "<td>%s</td>", figure_at(series, slice, i, step).text);
        markup(out, "</tr>\n");
    }
    markup(out, "</tbody>\n</table></div>\n</section>\n");
}

void write_series_sections(document *out, const evaluation *result)
{
    const time_series *series = result->series;
    if (series->warning_count > 0) {
        markup(out, "<section class=\"warnings\">\n<h2>Warnings</h2>\n<ul>\n");
        for (size_t i = 0; i < series->warning_count; i++)
            markup(out, "<li data-code=\"%s\">%s</li>\n", series->warnings[i].code,
                   series_warning_text(series, i).text);
        markup(out, "</ul>\n</section>\n");
    }
    markup(out, "<div class=\"plots\">\n");
    draw_over_time(out, result);
    markup(out, "</div>\n");
    for (size_t slice = 0; slice <= series->group_count && !out->failed; slice++)
        write_table(out, series, slice);
}
