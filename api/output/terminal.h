/* Text that is safe to show on a terminal, and tables whose columns line up there. */
#pragma once

#include "api/output/document.h"

#include <stdint.h>

#define REPLACEMENT_CHARACTER 0xFFFD

/* Takes a character from the start of `*text`; an invalid byte gives REPLACEMENT_CHARACTER. */
int32_t next_character(const char **text);

/* True for what a terminal would obey: controls, line breaks and changes of writing direction. */
bool is_control(int32_t character);

/* Appends `text` with each control or invalid byte replaced. */
void write_printable(document *out, const char *text);

/* Appends `text`, breaking its lines at spaces. Lines after the first are indented. */
void write_wrapped(document *out, const char *text, size_t indent);

constexpr size_t GRID_MAX_COLUMNS = 64;

/* A table that is filled row by row. Start with grid_begin. */
typedef struct grid {
    document cells; /* each ends with a tab, and each row with a line break */
    size_t column, columns;
    size_t widths[GRID_MAX_COLUMNS];
} grid;

grid grid_begin(const document *out);
void grid_cell(grid *sheet, const char *text);
void grid_end_row(grid *sheet);

/* Appends the table, with all but its first column aligned to the right. An empty column takes no
 * room. The caller frees its cells. */
void write_grid(document *out, const grid *sheet);
