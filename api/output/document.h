/* A reply under construction, then read out. Long lists of numbers are formatted only as they are
 * read, so a full curve streams out without its text ever being held. */
#pragma once

#include "api/base/context.h"

/* Start with {.ctx = ctx}. After a failed allocation `failed` is set and appends do nothing. */
typedef struct document {
    context *ctx;
    char *text; /* terminated; NULL until the first append */
    size_t length, capacity;
    struct deferred_list *deferred; /* NULL when `text` is the whole document */
    size_t deferred_count, deferred_capacity;
    struct formatter *formatter; /* of those lists */
    size_t position;             /* how much has been read, where there are none */
    bool failed;
    bool is_piece; /* another thread is writing it, to go into a long document */
} document;

void document_append(document *out, const char *bytes, size_t length);
void document_text(document *out, const char *text);
[[gnu::format(printf, 2, 3)]]
void document_printf(document *out, const char *format, ...);

/* Where `extra` more bytes and a terminator can go, or NULL. Then say where the text ends. */
char *document_grow(document *out, size_t extra);
static inline char *document_reserve(document *out, size_t extra)
{
    if (out->failed)
        return nullptr;
    return extra < out->capacity - out->length ? out->text + out->length
                                               : document_grow(out, extra);
}

static inline void document_end_at(document *out, char *end)
{
    *end = '\0';
    out->length = (size_t)(end - out->text);
}

/* The shortest form that reads back the same, or null where the value is not finite. */
void document_number(document *out, double value);

/* The same for a list, separated by commas. `values` must outlive the document. */
void document_numbers(document *out, const double *values, size_t count);

typedef void item_writer(document *out, const void *items, size_t index);

/* Appends each item in turn. Once the text is long they are written on all cores, so `write` may
 * change nothing else, and may not look at the text before its item. */
void document_items(document *out, size_t count, item_writer *write, const void *items);

/* Copies the next bytes into `buffer`, and returns how many; 0 at the end. From the first call to
 * the last, the document may not move, and its context's background tasks are its own. */
size_t document_read(document *source, char *buffer, size_t capacity);

void document_free(document *out);
