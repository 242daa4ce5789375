/* A reply under construction, then read out. Long lists of numbers are formatted only as they are
 * read, so a full curve streams out without its text ever being held. */
#pragma once

#include "api/base/context.h"

/* Start with {.ctx = ctx}. After a failed allocation `failed` is set and appends do nothing. */
typedef struct document {
    context *ctx;
    char *text; /* terminated; NULL until the first append */
    size_t length, capacity;
    struct deferred_numbers *deferred; /* NULL when `text` is the whole document */
    struct recent_number *recent;      /* the text of numbers that may come again */
    size_t position;                   /* how much of `text` has been read */
    bool failed;
    bool markdown; /* paragraphs and grids are written as that, and not for a terminal */
} document;

void document_append(document *out, const char *bytes, size_t length);
void document_text(document *out, const char *text);
[[gnu::format(printf, 2, 3)]]
void document_printf(document *out, const char *format, ...);

/* Where `extra` more bytes and a terminator can go, or NULL. Then say where the text ends. */
char *document_reserve(document *out, size_t extra);
void document_end_at(document *out, char *end);

/* The shortest form that reads back the same, or null where the value is not finite. */
void document_number(document *out, double value);

/* The same for a list, separated by commas. `values` must outlive the document. */
void document_numbers(document *out, const double *values, size_t count);

/* Copies the next bytes into `buffer`, and returns how many; 0 at the end. */
size_t document_read(document *source, char *buffer, size_t capacity);

void document_free(document *out);
