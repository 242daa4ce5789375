/* A growing text, with long lists of numbers noted in it and formatted as it is read. */
#include "api/output/document.h"

#include "api/base/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16 << 10,
    HELD_TEXT_BYTES = 256 << 10, /* lists that could take the text past this are deferred, */
    SHORT_LIST = 4,              /* unless a note of them would be as large as their text */
    ITEM_BYTES = 1 + NUMBER_MAX_LENGTH,
    RECENT_BITS = 9,
    CHUNKS = 8, /* of a deferred list, formatted side by side */
    CHUNK_ITEMS = 1024
};

/* Curves repeat themselves: one rate stands still while the other moves, and ROC and PR share
 * their thresholds and recall. */
typedef struct recent_number {
    uint64_t bits;
    char text[23];
    uint8_t length; /* 0 in an unused entry */
} recent_number;

typedef struct deferred_list {
    size_t offset; /* its place in the text */
    const double *values;
    size_t count;
} deferred_list;

typedef struct chunk {
    const double *values;
    size_t from, to;
    size_t position, length;
    recent_number recent[1 << RECENT_BITS];
    char text[CHUNK_ITEMS * ITEM_BYTES];
} chunk;

typedef struct deferred_numbers {
    size_t count, capacity;
    size_t next_list, next_value;
    size_t next_chunk, chunk_count;
    chunk chunks[CHUNKS];
    deferred_list lists[];
} deferred_numbers;

char *document_reserve(document *out, size_t extra)
{
    if (out->failed)
        return nullptr;
    if (extra >= out->capacity - out->length) {
        size_t capacity = out->capacity ? 2 * out->capacity : FIRST_CAPACITY;
        if (capacity <= out->length + extra)
            capacity = out->length + extra + 1;
        char *text = context_resize(out->ctx, out->text, capacity, 1);
        out->failed = !text;
        if (!text)
            return nullptr;
        out->text = text;
        out->capacity = capacity;
    }
    return out->text + out->length;
}

void document_end_at(document *out, char *end)
{
    *end = '\0';
    out->length = (size_t)(end - out->text);
}

void document_append(document *out, const char *bytes, size_t length)
{
    char *at = document_reserve(out, length);
    if (at)
        document_end_at(out, length ? mempcpy(at, bytes, length) : at);
}

void document_text(document *out, const char *text)
{
    document_append(out, text, strlen(text));
}

void document_printf(document *out, const char *format, ...)
{
    size_t length = 0;
    for (char *at; (at = document_reserve(out, length));) {
        size_t room = out->capacity - out->length;
        va_list arguments;
        va_start(arguments, format);
        int wanted = vsnprintf(at, room, format, arguments);
        va_end(arguments);
        length = wanted > 0 ? (size_t)wanted : 0;
        if (length < room) {
            document_end_at(out, at + length);
            return;
        }
    }
}

static char *format_number(char *at, double value)
{
    return isfinite(value) ? number_format(at, value) : mempcpy(at, "null", 4);
}

/* Writes at most ITEM_BYTES: values[index], after a comma unless it is the first. */
static char *format_item(recent_number *recent, char *at, const double *values, size_t index)
{
    if (index > 0)
        *at++ = ',';
    uint64_t bits;
    memcpy(&bits, &values[index], sizeof bits);
    recent_number *entry = &recent[bits * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RECENT_BITS)];
    if (entry->length > 0 && entry->bits == bits) {
        memcpy(at, entry->text, sizeof entry->text);
        return at + entry->length;
    }
    size_t length = (size_t)(format_number(at, values[index]) - at);
    if (length <= sizeof entry->text) {
        entry->bits = bits;
        entry->length = (uint8_t)length;
        memcpy(entry->text, at, sizeof entry->text);
    }
    return at + length;
}

void document_number(document *out, double value)
{
    char *at = document_reserve(out, NUMBER_MAX_LENGTH);
    if (at)
        document_end_at(out, format_number(at, value));
}

static void defer(document *out, const double *values, size_t count)
{
    deferred_numbers *pending = out->deferred;
    if (!pending || pending->count == pending->capacity) {
        size_t capacity = pending ? 2 * pending->capacity : 16;
        pending = context_resize(out->ctx, pending, 1,
                                 sizeof *pending + capacity * sizeof pending->lists[0]);
        out->failed = !pending;
        if (!pending)
            return;
        if (!out->deferred)
            memset(pending, 0, sizeof *pending);
        pending->capacity = capacity;
        out->deferred = pending;
    }
    pending->lists[pending->count++] = (deferred_list){out->length, values, count};
}

void document_numbers(document *out, const double *values, size_t count)
{
    if (!out->recent && !out->failed) {
        out->recent = context_zeroed(out->ctx, 1U << RECENT_BITS, sizeof *out->recent);
        out->failed = !out->recent;
    }
    bool deferring = count > SHORT_LIST && out->length + count * ITEM_BYTES > HELD_TEXT_BYTES;
    char *at = document_reserve(out, deferring ? 0 : count * ITEM_BYTES);
    if (!at)
        return;
    if (deferring)
        defer(out, values, count);
    else
        for (size_t i = 0; i < count; i++)
            at = format_item(out->recent, at, values, i);
    document_end_at(out, at);
}

/* Copies from bytes[*position, length) as much as fits before `end`. */
static char *copy_some(char *at, const char *end, const char *bytes, size_t *position,
                       size_t length)
{
    size_t room = (size_t)(end - at), left = length - *position;
    size_t amount = left < room ? left : room;
    at = mempcpy(at, bytes + *position, amount);
    *position += amount;
    return at;
}

static void format_chunk(void *chunks, size_t index)
{
    chunk *own = (chunk *)chunks + index;
    char *at = own->text;
    for (size_t i = own->from; i < own->to; i++)
        at = format_item(own->recent, at, own->values, i);
    own->position = 0;
    own->length = (size_t)(at - own->text);
}

static void format_next_chunks(context *ctx, deferred_numbers *pending)
{
    const deferred_list *list = &pending->lists[pending->next_list];
    pending->next_chunk = pending->chunk_count = 0;
    while (pending->chunk_count < CHUNKS && pending->next_value < list->count) {
        chunk *own = &pending->chunks[pending->chunk_count++];
        size_t left = list->count - pending->next_value;
        own->values = list->values;
        own->from = pending->next_value;
        own->to = pending->next_value += left < CHUNK_ITEMS ? left : CHUNK_ITEMS;
    }
    context_parallel_for(ctx, pending->chunk_count, format_chunk, pending->chunks);
    if (pending->next_value == list->count) {
        pending->next_list++;
        pending->next_value = 0;
    }
}

size_t document_read(document *source, char *buffer, size_t capacity)
{
    deferred_numbers *pending = source->deferred;
    char *at = buffer;
    const char *end = buffer + capacity;
    while (at < end) {
        bool lists_remain = pending && pending->next_list < pending->count;
        size_t text_end = lists_remain ? pending->lists[pending->next_list].offset : source->length;
        if (pending && pending->next_chunk < pending->chunk_count) {
            chunk *own = &pending->chunks[pending->next_chunk];
            at = copy_some(at, end, own->text, &own->position, own->length);
            pending->next_chunk += own->position == own->length;
        } else if (source->position < text_end) {
            at = copy_some(at, end, source->text, &source->position, text_end);
        } else if (lists_remain) {
            format_next_chunks(source->ctx, pending);
        } else {
            break;
        }
    }
    return (size_t)(at - buffer);
}

void document_free(document *out)
{
    if (out->text)
        context_free(out->ctx, out->text);
    if (out->deferred)
        context_free(out->ctx, out->deferred);
    if (out->recent)
        context_free(out->ctx, out->recent);
    *out = (document){.ctx = out->ctx};
}
