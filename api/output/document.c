/* A growing text, with long lists of numbers noted in it and formatted as it is read. */
#include "api/output/document.h"

#include "api/base/integers.h"
#include "api/base/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static constexpr size_t FIRST_CAPACITY = 16 << 10;
static constexpr size_t ITEM_BYTES = 1 + NUMBER_MAX_LENGTH;

/* A list that could take the text past this is deferred, unless its note would be as large. */
static constexpr size_t HELD_TEXT_BYTES = 256 << 10;
static constexpr size_t SHORT_LIST = 4;

static constexpr size_t CHUNK_BYTES = 32 << 10;
static constexpr size_t ROUND_CHUNKS = 8;

static constexpr size_t PIECE_ITEMS = 16;
static constexpr size_t ROUND_PIECES = 16;

typedef struct deferred_list {
    size_t offset; /* its place in the text */
    const double *values;
    size_t count;
} deferred_list;

/* A place in the whole document: so much of the text, of the lists and of the next list. */
typedef struct bookmark {
    size_t text, lists, values;
} bookmark;

typedef struct chunk {
    const document *source;
    bookmark start;
    size_t position, length;
    char text[CHUNK_BYTES];
} chunk;

typedef struct chunk_round {
    size_t next, count;
    chunk chunks[ROUND_CHUNKS];
} chunk_round;

/* Other threads format one round of chunks while the one before it is read. */
typedef struct formatter {
    bookmark planned;
    chunk_round *ready, *coming; /* NULL before the first read */
    chunk_round rounds[2];
} formatter;

char *document_grow(document *out, size_t extra)
{
    size_t capacity = out->capacity ? 2 * out->capacity : FIRST_CAPACITY;
    if (capacity <= out->length + extra)
        capacity = out->length + extra + 1;
    char *text = context_resize(out->ctx, out->text, capacity, 1);
    out->failed = !text;
    if (!text)
        return nullptr;
    out->text = text;
    out->capacity = capacity;
    return text + out->length;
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

/* values[from, to), each after a comma unless it is the list's first. Along a curve one rate stands
 * still while the other moves, so a number is often the one before it again. */
static char *format_items(char *at, const double *values, size_t from, size_t to)
{
    const char *last = at;
    size_t length = 0;
    for (size_t i = from; i < to; i++, at += length) {
        if (i > 0)
            *at++ = ',';
        if (i > from && values[i] == values[i - 1]) {
            char again[NUMBER_MAX_LENGTH];
            memcpy(at, memcpy(again, last, sizeof again), sizeof again);
        } else {
            length = (size_t)(format_number(at, values[i]) - at);
        }
        last = at;
    }
    return at;
}

void document_number(document *out, double value)
{
    char *at = document_reserve(out, NUMBER_MAX_LENGTH);
    if (at)
        document_end_at(out, format_number(at, value));
}

static void defer(document *out, deferred_list list)
{
    /* Reading cannot fail, so its memory is taken now. */
    if (!out->formatter && !out->is_piece &&
        (out->formatter = context_allocate(out->ctx, 1, sizeof *out->formatter))) {
        out->formatter->planned = (bookmark){};
        out->formatter->ready = out->formatter->coming = nullptr;
    }
    deferred_list *lists = out->formatter || out->is_piece
                               ? context_reserve(out->ctx, out->deferred, &out->deferred_capacity,
                                                 out->deferred_count + 1, sizeof *lists)
                               : nullptr;
    out->failed |= !lists;
    if (lists) {
        out->deferred = lists;
        lists[out->deferred_count++] = list;
    }
}

void document_numbers(document *out, const double *values, size_t count)
{
    bool deferring =
        count > SHORT_LIST && (out->is_piece || out->length + count * ITEM_BYTES > HELD_TEXT_BYTES);
    char *at = document_reserve(out, deferring ? 0 : count * ITEM_BYTES);
    if (!at)
        return;
    if (deferring)
        defer(out, (deferred_list){out->length, values, count});
    document_end_at(out, deferring ? at : format_items(at, values, 0, count));
}

/* ---- Many items ----------------------------------------------------------------------------- */

/* A failed allocation sets a problem, so each piece has a context of its own. */
typedef struct piece {
    context ctx;
    document text;
} piece;

typedef struct item_round {
    item_writer *write;
    const void *items;
    size_t first, count;
    piece pieces[ROUND_PIECES];
} item_round;

static void write_piece(void *argument, size_t index)
{
    item_round *round = argument;
    document *text = &round->pieces[index].text;
    text->length = text->deferred_count = 0;
    const size_t first = round->first + index * PIECE_ITEMS;
    for (size_t i = first; i < first + PIECE_ITEMS && i < round->count; i++)
        round->write(text, round->items, i);
}

static void append_piece(document *out, const piece *done)
{
    if (done->text.failed && !out->failed) {
        out->ctx->problem = done->ctx.problem;
        out->failed = true;
    }
    for (size_t i = 0; i < done->text.deferred_count && !out->failed; i++) {
        deferred_list list = done->text.deferred[i];
        list.offset += out->length;
        defer(out, list);
    }
    document_append(out, done->text.text, done->text.length);
}

static void write_in_pieces(document *out, item_round *round)
{
    for (piece *own = round->pieces; own < round->pieces + ROUND_PIECES; own++)
        *own = (piece){{.limits = out->ctx->limits, .runtime = out->ctx->runtime},
                       {&own->ctx, .is_piece = true}};
    for (; round->first < round->count && !out->failed;
         round->first += ROUND_PIECES * PIECE_ITEMS) {
        context_parallel_for(out->ctx, ROUND_PIECES, write_piece, round);
        for (size_t i = 0; i < ROUND_PIECES; i++)
            append_piece(out, &round->pieces[i]);
    }
    for (size_t i = 0; i < ROUND_PIECES; i++)
        document_free(&round->pieces[i].text);
}

void document_items(document *out, size_t count, item_writer *write, const void *items)
{
    size_t i = 0;
    for (; i < count && !out->failed; i++) {
        if (out->length > HELD_TEXT_BYTES && count - i > 4 * PIECE_ITEMS && !out->is_piece)
            break;
        write(out, items, i);
    }
    if (i < count && !out->failed)
        write_in_pieces(out, &(item_round){write, items, .first = i, .count = count});
}

/* ---- Reading -------------------------------------------------------------------------------- */

/* Moves `place` past as much as is sure to fit a chunk, and writes that at `at`, unless it is NULL.
 */
static char *pass_chunk(const document *source, bookmark *place, char *at)
{
    for (size_t room = CHUNK_BYTES; room >= ITEM_BYTES;) {
        const deferred_list *list =
            place->lists < source->deferred_count ? &source->deferred[place->lists] : nullptr;
        const size_t text = lesser_size(room, (list ? list->offset : source->length) - place->text);
        if (at)
            at = mempcpy(at, source->text + place->text, text);
        place->text += text;
        room -= text;
        if (!list)
            break;
        const size_t count = lesser_size(room / ITEM_BYTES, list->count - place->values);
        if (at)
            at = format_items(at, list->values, place->values, place->values + count);
        place->values += count;
        room -= count * ITEM_BYTES;
        if (place->values == list->count)
            *place = (bookmark){place->text, .lists = place->lists + 1};
    }
    return at;
}

static void format_chunk(void *chunks, size_t index)
{
    chunk *own = (chunk *)chunks + index;
    own->position = 0;
    own->length = (size_t)(pass_chunk(own->source, &own->start, own->text) - own->text);
}

static void begin_round(document *source, chunk_round *round)
{
    bookmark *planned = &source->formatter->planned;
    round->next = round->count = 0;
    while (round->count < ROUND_CHUNKS &&
           (planned->text < source->length || planned->lists < source->deferred_count)) {
        chunk *own = &round->chunks[round->count++];
        own->source = source;
        own->start = *planned;
        pass_chunk(source, planned, nullptr);
    }
    source->formatter->coming = round;
    if (round->count)
        context_begin_tasks(source->ctx, round->count, format_chunk, round->chunks);
}

/* NULL at the end. */
static chunk *unread_chunk(document *source)
{
    formatter *state = source->formatter;
    if (!state->coming)
        begin_round(source, &state->rounds[0]);
    if (!state->ready || state->ready->next == state->ready->count) {
        if (state->coming->count == 0)
            return nullptr;
        context_finish_tasks(source->ctx);
        state->ready = state->coming;
        begin_round(source, &state->rounds[state->ready == state->rounds]);
    }
    return &state->ready->chunks[state->ready->next];
}

/* Copies from bytes[*position, length) as much as fits in `room`, and returns how much. */
static size_t copy_some(char *at, size_t room, const char *bytes, size_t *position, size_t length)
{
    const size_t amount = lesser_size(room, length - *position);
    if (amount)
        memcpy(at, bytes + *position, amount);
    *position += amount;
    return amount;
}

size_t document_read(document *source, char *buffer, size_t capacity)
{
    if (!source->deferred)
        return copy_some(buffer, capacity, source->text, &source->position, source->length);
    size_t done = 0;
    for (chunk *own; done < capacity && (own = unread_chunk(source));) {
        done += copy_some(buffer + done, capacity - done, own->text, &own->position, own->length);
        source->formatter->ready->next += own->position == own->length;
    }
    return done;
}

void document_free(document *out)
{
    if (out->formatter && out->formatter->coming)
        context_finish_tasks(out->ctx);
    if (out->text) { /* which comes before all else */
        context_free(out->ctx, out->text);
        context_free(out->ctx, out->deferred);
        context_free(out->ctx, out->formatter);
    }
    *out = (document){.ctx = out->ctx};
}
