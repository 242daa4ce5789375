/* Splits delimited text into fields, as RFC 4180 has it and as people bend it. */
#pragma once

#include "api/input/scan/span.h"
#include "api/input/scan/window.h"

/* The first line end at or after `at`, whatever the quotes; else `end`. */
const char *line_end(const char *at, const char *end);

/* The end of the field at `at`: a separator, a line end or `end`. If a quote opens it, this is
 * past `end` where none closes it, and NULL where the wrong one does. */
const char *field_end(const char *at, const char *end, char separator);

/* The same for the last of `count` fields, or NULL if the line has fewer. The separator is no
 * space.
 */
const char *fields_end(const char *at, const char *end, char separator, size_t count);

/* A field without the blanks and quotes round it. Quotes within it are still doubled. */
span field_content(span field, bool *quoted);

/* Steps through one line. Start with {text, separator, at}. Where the separator is a space, any
 * run of spaces is one. */
typedef struct field_walk {
    const window *text;
    char separator;
    const char *at; /* in the end, the start of the next line */
    enum { LINE_OPEN, LINE_ENDED, LINE_CUT_SHORT, LINE_UNCLOSED } state;
    span field;
} field_walk;

bool field_walk_next(field_walk *walk);
