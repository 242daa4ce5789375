/* Paragraphs and tables in GitHub Flavored Markdown. Text, which has no control characters, stays
 * text: it makes no markup, link, mention or reference. */
#pragma once

#include "api/output/document.h"

void write_markdown_paragraph(document *out, const char *text);

/* Each of the cells ends with a tab, and each row with a line break. */
void write_markdown_table(document *out, const char *cells, size_t columns, bool headless);
