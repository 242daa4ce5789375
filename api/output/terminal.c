/* Filters control codes out of users' text, and measures it in a terminal's cells. */
#include "api/output/terminal.h"

#include <string.h>
#include <utf8proc.h>

static constexpr size_t LINE_WIDTH = 80;
static constexpr size_t COLUMN_GAP = 2;
static constexpr size_t WIDEST_COLUMN = 48;

int32_t next_character(const char **text)
{
    utf8proc_int32_t character;
    utf8proc_ssize_t bytes = utf8proc_iterate((const utf8proc_uint8_t *)*text,
                                              (utf8proc_ssize_t)strnlen(*text, 4), &character);
    *text += bytes > 0 ? bytes : 1;
    return bytes > 0 ? character : REPLACEMENT_CHARACTER;
}

bool is_control(int32_t character)
{
    return character < ' ' || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* Takes a character that a terminal can show. */
static int32_t next_printable(const char **text)
{
    int32_t character = next_character(text);
    return is_control(character) ? REPLACEMENT_CHARACTER : character;
}

static size_t width_of(const char *text, const char *end)
{
    size_t width = 0;
    while (text < end)
        width += (size_t)utf8proc_charwidth(next_printable(&text));
    return width;
}

static void write_span(document *out, const char *text, const char *end)
{
    while (text < end) {
        utf8proc_uint8_t bytes[4];
        utf8proc_ssize_t length = utf8proc_encode_char(next_printable(&text), bytes);
        document_append(out, (const char *)bytes, (size_t)length);
    }
}

void write_printable(document *out, const char *text)
{
    write_span(out, text, strchr(text, '\0'));
}

static void write_spaces(document *out, size_t count)
{
    while (count-- > 0)
        document_append(out, " ", 1);
}

void write_wrapped(document *out, const char *text, size_t indent)
{
    for (size_t used = 0; *text;) {
        const char *end = strchrnul(text, ' ');
        size_t width = width_of(text, end), gap = used > 0;
        if (used > 0 && used + gap + width > LINE_WIDTH) {
            document_text(out, "\n");
            used = 0;
            gap = indent;
        }
        write_spaces(out, gap);
        write_span(out, text, end);
        used += gap + width;
        text = end + (*end == ' ');
    }
    document_text(out, "\n");
}

grid grid_begin(const document *out)
{
    return (grid){.cells = {.ctx = out->ctx, .failed = out->failed}};
}

void grid_cell(grid *sheet, const char *text)
{
    size_t width = width_of(text, strchr(text, '\0'));
    size_t *widest = &sheet->widths[sheet->column++];
    if (width > *widest && width <= WIDEST_COLUMN) /* one long name must not widen every row */
        *widest = width;
    write_printable(&sheet->cells, text);
    document_text(&sheet->cells, "\t");
}

void grid_end_row(grid *sheet)
{
    document_text(&sheet->cells, "\n");
    sheet->columns = sheet->column > sheet->columns ? sheet->column : sheet->columns;
    sheet->column = 0;
}

static const char *write_row(const grid *sheet, document *out, const char *cell)
{
    size_t owed = 0; /* spaces that are written only if text follows them */
    for (size_t column = 0; *cell != '\n'; column++) {
        const char *end = strchr(cell, '\t');
        size_t width = width_of(cell, end);
        size_t padding = width < sheet->widths[column] ? sheet->widths[column] - width : 0;
        owed += column > 0 && sheet->widths[column] + width > 0 ? COLUMN_GAP + padding : 0;
        if (end > cell) {
            write_spaces(out, owed);
            document_append(out, cell, (size_t)(end - cell));
            owed = 0;
        }
        owed += column == 0 ? padding : 0;
        cell = end + 1;
    }
    document_text(out, "\n");
    return cell + 1;
}

void write_grid(document *out, const grid *sheet)
{
    for (const char *row = sheet->cells.text; row && *row && !sheet->cells.failed && !out->failed;)
        row = write_row(sheet, out, row);
}
