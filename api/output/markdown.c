#include "api/output/markdown.h"

#include <string.h>
#include <strings.h>

/* Hosts find addresses, mentions, references and emoji in the rendered text, where a backslash no
 * longer shows. A word joiner, which has no width, breaks those up. */
static bool starts_a_link(const char *start, const char *at, const char *end)
{
    if (at + 1 == end || at[1] == ' ')
        return false;
    return strchr("@#:", *at) || (at - start >= 2 && strncasecmp(at - 2, "www.", 4) == 0);
}

/* At the start of a line, these would begin a list or underline a heading. */
static bool starts_a_block(const char *start, const char *at)
{
    if (at == start)
        return strchr("-+=", *at) && !(at[1] >= '0' && at[1] <= '9');
    return strchr(".)", *at) && at[1] == ' ' && at == start + strspn(start, "0123456789");
}

static void write_escaped(document *out, const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        if (strchr("\\`*_[<>|&~$#", *at) || starts_a_block(start, at))
            document_text(out, "\\");
        document_append(out, at, 1);
        if (starts_a_link(start, at, end))
            document_text(out, "&#8288;");
    }
}

void write_markdown_paragraph(document *out, const char *text)
{
    text += strspn(text, " ");
    write_escaped(out, text, strchr(text, '\0'));
    document_text(out, "\n");
}

static const char *write_row(document *out, const char *cell, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        const char *end = cell + strcspn(cell, "\t\n");
        document_text(out, "| ");
        write_escaped(out, cell, end);
        document_text(out, " ");
        cell = end + (*end == '\t');
    }
    document_text(out, "|\n");
    return cell + 1;
}

static void write_fixed_row(document *out, const char *first, const char *other, size_t columns)
{
    for (size_t column = 0; column < columns; column++)
        document_text(out, column == 0 ? first : other);
    document_text(out, "|\n");
}

void write_markdown_table(document *out, const char *cells, size_t columns, bool headless)
{
    if (headless)
        write_fixed_row(out, "|  ", "|  ", columns);
    else
        cells = write_row(out, cells, columns);
    write_fixed_row(out, "|---", "|--:", columns);
    while (*cells)
        cells = write_row(out, cells, columns);
}
