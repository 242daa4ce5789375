#include "api/output/people/text.h"

#include "api/output/json.h"
#include "api/output/markdown.h"
#include "api/output/people/layout.h"
#include "api/output/people/pair_table.h"
#include "api/output/terminal.h"

#include <math.h>

static constexpr size_t INDENT = 2;

typedef struct text_printer {
    printer base;
    bool markdown;
    section kind;
    grid sheet;
    bool headless;
    document line; /* a sentence or a cell, as it is to be shown */
} text_printer;

static const char *take_line(text_printer *self)
{
    bool any = self->line.length > 0 && !self->line.failed;
    self->line.length = 0;
    return any ? self->line.text : "";
}

static void leave_a_gap(document *out)
{
    document_text(out, out->length > 0 ? "\n" : "");
}

static void write_paragraph(text_printer *self, size_t indent)
{
    if (self->markdown)
        write_markdown_paragraph(self->base.out, take_line(self));
    else
        write_wrapped(self->base.out, take_line(self), indent);
}

static void open_section(printer *to, section kind, const char *heading)
{
    auto self = (text_printer *)to;
    self->kind = kind;
    leave_a_gap(to->out);
    if (kind == SECTION_PASSED || kind == SECTION_FAILED)
        document_printf(to->out, self->markdown ? "### %s\n\n" : "%s\n", heading);
}

static void sentence(printer *to, const char *owner, const char *code, const char *text)
{
    auto self = (text_printer *)to;
    bool is_check = self->kind == SECTION_PASSED || self->kind == SECTION_FAILED;
    document_text(to->out, self->markdown && self->kind != SECTION_DECISION ? "- "
                           : is_check                                       ? "  "
                                                                            : "");
    document_text(&self->line, !code ? "" : owner ? "Warning (" : "Warning: ");
    if (owner) {
        write_printable(&self->line, owner);
        document_text(&self->line, code ? "): " : ": ");
    }
    write_printable(&self->line, text);
    write_paragraph(self, is_check ? 2 * INDENT : INDENT);
}

static void close_section(printer * /*to*/)
{
}

static void open_table(printer *to, const char *title)
{
    auto self = (text_printer *)to;
    self->sheet = grid_begin(to->out);
    self->headless = !title;
    if (!title)
        return;
    leave_a_gap(to->out);
    write_printable(&self->line, title);
    document_text(&self->line, ":");
    write_paragraph(self, INDENT);
}

/* On a terminal, each column has another beside it for intervals, which is often empty. */
static void cell(printer *to, const char *text, cutline_interval range)
{
    auto self = (text_printer *)to;
    if (self->markdown)
        document_text(&self->line, text);
    else
        grid_cell(&self->sheet, text);
    if (!isnan(range.low))
        document_printf(&self->line, "%s[%s, %s]", self->markdown ? " " : "",
                        prose_rate(range.low).text, prose_rate(range.high).text);
    grid_cell(&self->sheet, take_line(self));
}

static void end_row(printer *to)
{
    grid_end_row(&((text_printer *)to)->sheet);
}

static void close_table(printer *to)
{
    auto self = (text_printer *)to;
    const document *cells = &self->sheet.cells;
    if (cells->length > 0 && (self->headless || self->markdown))
        leave_a_gap(to->out);
    if (!self->markdown)
        write_grid(to->out, &self->sheet);
    else if (cells->length > 0 && !cells->failed)
        write_markdown_table(to->out, cells->text, self->sheet.columns, self->headless);
    to->out->failed |= cells->failed;
    document_free(&self->sheet.cells);
}

static void describe_rows(printer *to)
{
    const evaluation *result = to->result;
    const cutline_report *report = result->reports;
    document *words = &to->words;
    write_row_counts(words, result);
    if (report->task == CUTLINE_BINARY)
        document_printf(words, "; the positive class is %s (%s).", class_name(result, 1),
                        prose_percent(report->prevalence).text);
    else
        document_printf(words, ", %s with %zu classes.",
                        option_describe(OPTION_TASK)->choices[report->task], report->class_count);
    if (report->intervals || (result->comparison && pairs_have_intervals(result)))
        document_printf(
            words, " Brackets hold %g%% intervals.",
            100 * (result->comparison ? result->comparison->confidence : report->confidence));
    open_section(to, SECTION_DECISION, nullptr);
    print_sentence(to, nullptr);
}

/* With every digit, since a script may read it. */
static void write_leaf(void *out, const char *path, const cursor *leaf)
{
    write_printable(out, path);
    document_text(out, ": ");
    write_json_value(out, leaf);
    document_text(out, "\n");
}

static void named_fields(printer *to, const cursor *root)
{
    /* Each line starts with a name of ours, so none can close the fence. */
    const char *fence = ((text_printer *)to)->markdown ? "```\n" : "";
    leave_a_gap(to->out);
    document_text(to->out, fence);
    cursor_each_leaf(root, write_leaf, to->out);
    document_text(to->out, fence);
}

static void write_as(document *out, const evaluation *result, bool markdown)
{
    static const medium plain = {.open_section = open_section,
                                 .sentence = sentence,
                                 .close_section = close_section,
                                 .open_table = open_table,
                                 .cell = cell,
                                 .end_row = end_row,
                                 .close_table = close_table,
                                 .after_decision = describe_rows,
                                 .named_fields = named_fields};
    text_printer self = {printer_begin(&plain, out, result), markdown, .line.ctx = out->ctx};
    print_report(&self.base);
    out->failed |= self.line.failed;
    document_free(&self.line);
    printer_end(&self.base);
}

void write_text(document *out, const evaluation *result)
{
    write_as(out, result, false);
}

void write_markdown(document *out, const evaluation *result)
{
    write_as(out, result, true);
}
