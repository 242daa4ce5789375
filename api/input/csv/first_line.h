/* What the first lines of a table show, where no line names its columns. */
#pragma once

#include "api/input/csv/fields.h"

constexpr int MOST_TITLE_LINES = 100;

typedef enum field_kind : uint8_t {
    FIELD_MISSING,
    FIELD_BIT,
    FIELD_WHOLE,
    FIELD_FRACTION, /* or a list: what no single label can be */
    FIELD_TEXT
} field_kind;

field_kind field_kind_of(span content);

/* Finds the first line below any title, and its separator. A comment counts only for a header.
 * False if the window ends before that line does. */
bool find_first_line(const window *text, bool for_header, field_walk *first);

/* Whether the line is 0,1,2..., as pandas heads columns that have no names. */
bool is_default_header(field_walk line);

/* The same after an empty field, which heads the index. */
bool has_index_heading(field_walk line);

/* Whether the line is a row of two fields. If so, `labels_position` is that of the only column that
 * can be the labels, or else 0. */
bool is_unnamed_pair(field_walk first, size_t *labels_position);
