/* Gathers text into a window, and hands each full window to the reader of its format. There are
 * two buffers, so that one fills while other threads read the other. */
#include "api/input/text.h"

#include "api/input/csv/delimited.h"
#include "api/input/json/columns.h"
#include "api/input/json/rows.h"
#include "api/input/scan/bytes.h"
#include "api/input/scan/json_syntax.h"

/* `length` bytes from `start` on, with room for a margin on either side. */
typedef struct buffer {
    char *block;
    size_t capacity, start, length;
} buffer;

typedef struct text_stage {
    stage base;
    context *ctx;
    builder *columns;
    body_format format;
    parser *reader; /* once the first bytes have shown the format */
    window text;
    buffer filling, full; /* `text` lies in the full one */
    bool reading;         /* the reader has yet to finish with it */
    size_t goal;          /* the window's size, or more while one record outgrows it */
} text_stage;

/* How many bytes the two functions below look at. */
static constexpr ptrdiff_t TELLING_BYTES = 3;

/* But not a title such as [Results]. */
static bool is_json(const char *at)
{
    return at[0] == '{' || (at[0] == '[' && !((at[1] | 0x20) >= 'a' && (at[1] | 0x20) <= 'z'));
}

static bool is_json_in_a_string(const char *at)
{
    return at[0] == '"' && json_opens_container(at + 1) && at[2] && strchr("\\{", at[2]);
}

static bool check_start(text_stage *self, const char *first)
{
    problem *failure = &self->ctx->problem;
    if (first == self->text.end)
        return problem_set(
            failure, PROBLEM_NO_ROWS,
            "The body is empty. Send labels and scores as JSON, CSV or safetensors.");
    if (is_json_in_a_string(first))
        return problem_set(
            failure, PROBLEM_MALFORMED_BODY,
            "The body is a JSON string that holds JSON, so it was encoded twice. With "
            "requests, write data=df.to_json(), not json=df.to_json().");
    return true;
}

static parser *open_reader(text_stage *self, const char *first)
{
    if (self->format == BODY_DELIMITED || (self->format == BODY_UNKNOWN && !is_json(first)))
        return delimited_open(self->columns);

    bool has_rows = self->format == BODY_JSON_ROWS || *first == '[';
    bool either = !has_rows && *first == '{' && self->format != BODY_JSON_COLUMNS;
    if (either && !json_rows_detect(self->columns, &self->text, &has_rows))
        return nullptr;
    return has_rows ? json_rows_open(self->columns) : json_columns_open(self->columns);
}

static bool make_room(text_stage *self, size_t length)
{
    constexpr size_t SMALL_BODY = 1 << 15;
    buffer *own = &self->filling;
    if (own->start + length + BYTES_MARGIN <= own->capacity)
        return true;
    size_t wanted = length <= SMALL_BODY ? 2 * length + 4096 : self->goal;
    size_t capacity = own->start + (wanted > length ? wanted : length) + BYTES_MARGIN;
    char *block = context_resize(self->ctx, own->block, capacity, 1);
    if (!block)
        return false;
    own->block = block;
    own->capacity = capacity;
    return true;
}

static progress read_filled(text_stage *self)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const buffer filled = self->filling;
    /* It starts far enough in for the usual part of a record to be put before it. */
    self->filling = (buffer){self->full.block, self->full.capacity,
                             .start = BYTES_MARGIN + self->text.size / 16};
    self->full = filled;
    self->goal = self->text.size;

    window *text = &self->text;
    memset(filled.block + filled.start - BYTES_MARGIN, 0, BYTES_MARGIN);
    text->begin = text->at = filled.block + filled.start;
    text->end = memset(filled.block + filled.start + filled.length, 0, BYTES_MARGIN);
    if (text->bytes_before == 0 && memcmp(text->at, byte_order_mark, 3) == 0)
        text->at += 3;

    if (!self->reader) {
        const char *first = json_scan_space(text->at);
        if (text->end - first < TELLING_BYTES && !text->last)
            return READ_MORE;
        if (!check_start(self, first) || !(self->reader = open_reader(self, first)))
            return READ_FAILED;
    }
    return self->reader->read(self->reader, text);
}

static progress finish_reading(text_stage *self, progress state)
{
    while (state == READ_LATER)
        state = self->reader->read(self->reader, &self->text);
    return state;
}

/* Puts what the reader left before the text that has come since. */
static bool carry_over(text_stage *self)
{
    window *text = &self->text;
    if (text->line_end)
        text->lines_before += bytes_count(text->begin, text->at, (unsigned char)text->line_end);
    text->bytes_before += (uint64_t)(text->at - text->begin);
    size_t left = (size_t)(text->end - text->at);
    if (!context_allows(self->ctx, LIMIT_row_bytes, left) || !context_continues(self->ctx))
        return false;
    size_t longest = (size_t)self->ctx->limits->most[LIMIT_row_bytes];
    size_t doubled = 2 * left > longest ? longest + 1 : 2 * left;
    self->goal = doubled > text->size ? doubled : text->size;

    buffer *next = &self->filling;
    size_t lacking = BYTES_MARGIN + left > next->start ? BYTES_MARGIN + left - next->start : 0;
    if (!make_room(self, lacking + next->length))
        return false;
    if (lacking)
        memmove(next->block + next->start + lacking, next->block + next->start, next->length);
    next->start = next->start + lacking - left;
    next->length += left;
    memcpy(next->block + next->start, text->at, left);
    return true;
}

/* One step towards having room for more. */
static bool advance(text_stage *self)
{
    progress state = self->reading ? finish_reading(self, READ_LATER) : read_filled(self);
    self->reading = state == READ_LATER;
    return state != READ_FAILED && (self->reading || carry_over(self));
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    text_stage *self = (text_stage *)base;
    buffer *own = &self->filling;
    for (size_t taken; length; bytes += taken, length -= taken) {
        while (own->length >= self->goal)
            if (!advance(self))
                return false;
        taken = length < self->goal - own->length ? length : self->goal - own->length;
        if (!make_room(self, own->length + taken))
            return false;
        memcpy(own->block + own->start + own->length, bytes, taken);
        own->length += taken;
    }
    return true;
}

static bool finish(stage *base)
{
    text_stage *self = (text_stage *)base;
    if (self->reading && !advance(self))
        return false;
    self->text.last = true;
    return make_room(self, self->filling.length) &&
           finish_reading(self, read_filled(self)) == READ_DONE;
}

static void close_text(stage *base)
{
    text_stage *self = (text_stage *)base;
    context_finish_tasks(self->ctx); /* which may use anything that the reader has */
    if (self->reader)
        self->reader->close(self->reader);
    context_free(self->ctx, self->filling.block);
    context_free(self->ctx, self->full.block);
    context_free(self->ctx, self);
}

stage *text_open(builder *columns, body_format format, size_t window_size)
{
    text_stage *self = context_allocate(columns->in.ctx, 1, sizeof *self);
    if (!self)
        return nullptr;
    *self = (text_stage){.base = {feed, finish, close_text},
                         .ctx = columns->in.ctx,
                         .columns = columns,
                         .format = format,
                         .text.size = window_size,
                         .filling.start = BYTES_MARGIN,
                         .goal = window_size};
    return &self->base;
}
