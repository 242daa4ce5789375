#include "api/output/people/html_medium.h"

#include "api/output/cut_table.h"
#include "api/output/json.h"
#include "api/output/markup.h"
#include "api/output/people/layout.h"
#include "api/output/plots/over_time.h"
#include "api/output/plots/svg.h"

#include <math.h>
#include <stdcountof.h>

typedef struct html_printer {
    printer base;
    bool is_list;    /* the open section is */
    bool is_figures; /* the open table is */
    size_t row, column;
    document headings; /* each terminated */
    size_t next_heading;
} html_printer;

static void open_section(printer *to, section kind, const char *title)
{
    static const char *const classes[] = {[SECTION_PASSED] = "verdict passed",
                                          [SECTION_FAILED] = "verdict failed",
                                          [SECTION_DECISION] = "advice",
                                          [SECTION_NOTES] = "notes",
                                          [SECTION_WARNINGS] = "warnings"};
    auto self = (html_printer *)to;
    self->is_list = kind != SECTION_DECISION;
    markup(to->out, "<section class=\"%s\">\n<h2>%s</h2>\n", classes[kind], title);
    if (self->is_list)
        markup(to->out, "<ul>\n");
}

static void sentence(printer *to, const char *owner, const char *code, const char *text)
{
    const char *tag = ((html_printer *)to)->is_list ? "li" : "p";
    markup(to->out, "<%s", tag);
    if (code)
        markup(to->out, " data-code=\"%s\"", code);
    markup(to->out, ">");
    if (owner)
        markup(to->out, "<b><bdi>%s</bdi>.</b> ", owner);
    markup(to->out, "%s</%s>\n", text, tag);
}

static void close_section(printer *to)
{
    markup(to->out, ((html_printer *)to)->is_list ? "</ul>\n</section>\n" : "</section>\n");
}

static void open_table(printer *to, const char *title)
{
    auto self = (html_printer *)to;
    self->is_figures = !title;
    self->row = self->column = self->headings.length = self->next_heading = 0;
    if (title)
        markup(to->out,
               "<section>\n<h2>%s</h2>\n<div class=\"scroll\" tabindex=\"0\"><table>\n<thead>",
               title);
    else
        markup(to->out, "<dl class=\"headline\">\n");
}

/* On a narrow screen a row becomes a card, in which each cell shows its own heading. */
static const char *next_heading(html_printer *self)
{
    if (self->headings.failed || self->next_heading >= self->headings.length)
        return "";
    const char *text = self->headings.text + self->next_heading;
    self->next_heading += strlen(text) + 1;
    return text;
}

static void open_cell(html_printer *self)
{
    markup(self->base.out, "<td data-label=\"%s\">", next_heading(self));
}

static void cell(printer *to, const char *text, cutline_interval range)
{
    auto self = (html_printer *)to;
    document *out = to->out;
    bool first = self->column++ == 0;
    if (!self->is_figures && self->row == 0) {
        markup(out, first ? "<tr><th>%s</th>" : "<th>%s</th>", text);
        document_append(&self->headings, text, first ? 0 : strlen(text) + 1);
        return;
    }
    if (first) {
        markup(out,
               self->is_figures ? "<div><dt>%s</dt>" : "<tr><th scope=\"row\"><bdi>%s</bdi></th>",
               text);
        return;
    }
    if (self->is_figures)
        markup(out, "<dd>");
    else
        open_cell(self);
    markup(out, "%s", text);
    if (!isnan(range.low))
        markup(out, " <small>%s to %s</small>", prose_rate(range.low).text,
               prose_rate(range.high).text);
    markup(out, self->is_figures ? "</dd>" : "</td>");
}

static void end_row(printer *to)
{
    auto self = (html_printer *)to;
    markup(to->out, self->is_figures ? "</div>\n"
                    : self->row == 0 ? "</tr></thead>\n<tbody>\n"
                                     : "</tr>\n");
    self->row++;
    self->column = self->next_heading = 0;
}

static void close_table(printer *to)
{
    markup(to->out,
           ((html_printer *)to)->is_figures ? "</dl>\n" : "</tbody>\n</table></div>\n</section>\n");
}

static void after_decision(printer *to)
{
    write_cut_table(to->out, to->result);
}

static void plots(printer *to)
{
    static const plot_kind order[] = {
        PLOT_HISTOGRAM,   PLOT_ROC,       PLOT_PR,         PLOT_COST,  PLOT_GROUPS,
        PLOT_CALIBRATION, PLOT_CONFUSION, PLOT_THRESHOLDS, PLOT_GAINS, PLOT_NET_BENEFIT};
    markup(to->out, "<div class=\"plots\">\n");
    if (to->result->series)
        draw_over_time(to->out, to->result);
    for (size_t i = 0; !to->result->series && i < countof(order); i++)
        plot_draw(to->out, to->result, order[i]); /* one that does not exist is left out */
    markup(to->out, "</div>\n");
}

static void write_leaf(void *argument, const char *path, const cursor *leaf)
{
    html_printer *self = argument;
    document *out = self->base.out, value = {.ctx = out->ctx};
    write_json_value(&value, leaf);
    print_cell(&self->base, path);
    open_cell(self);
    char piece[256] = "";
    if (!value.deferred && value.text)
        markup(out, "%s", value.text);
    else /* a long array, which holds only numbers */
        for (size_t length; (length = document_read(&value, piece, sizeof piece));)
            document_append(out, piece, length);
    markup(out, "</td>");
    end_row(&self->base);
    out->failed |= value.failed;
    document_free(&value);
}

static void named_fields(printer *to, const cursor *root)
{
    open_table(to, "Fields");
    print_row(to, (const char *const[]){"Path", "Value", nullptr});
    cursor_each_leaf(root, write_leaf, to);
    close_table(to);
}

void write_html_sections(document *out, const evaluation *result)
{
    static const medium html = {true,           open_section, sentence,    close_section,
                                open_table,     cell,         end_row,     close_table,
                                after_decision, plots,        named_fields};
    html_printer self = {printer_begin(&html, out, result), .headings.ctx = out->ctx};
    print_report(&self.base);
    out->failed |= self.headings.failed;
    document_free(&self.headings);
    printer_end(&self.base);
}
