/* Gathers text into a window, and hands each full window to the reader of its format. */
#include "api/input/bytes.h"
#include "api/input/formats.h"
#include "api/input/json_syntax.h"
#include "api/input/stage.h"

typedef struct text_stage {
    stage base;
    context *ctx;
    builder *columns;
    body_format format;
    parser *reader; /* once the first bytes have shown the format */
    window text;
    char *block; /* a margin, `length` bytes of text, and room for another margin */
    size_t length, capacity;
    size_t goal; /* the window's size, or more while one record outgrows it */
} text_stage;

progress window_locate(const window *text, const char *at, problem *failure)
{
    if (text->line_end || text->bytes_before == 0) {
        size_t ends =
            bytes_count(text->begin, at, (unsigned char)(text->line_end ? text->line_end : '\n'));
        problem_locate(failure, NULL, -1, (int64_t)(text->lines_before + ends + 1));
    }
    return READ_FAILED;
}

/* How many bytes the two functions below look at. */
enum { TELLING_BYTES = 3 };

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
        return NULL;
    return has_rows ? json_rows_open(self->columns) : json_columns_open(self->columns);
}

static progress read_window(text_stage *self)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    window *text = &self->text;
    text->begin = text->at = self->block + BYTES_MARGIN;
    text->end = memset(self->block + BYTES_MARGIN + self->length, 0, BYTES_MARGIN);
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

/* Keeps what the reader left, at the front. */
static bool slide(text_stage *self)
{
    window *text = &self->text;
    if (text->line_end)
        text->lines_before += bytes_count(text->begin, text->at, (unsigned char)text->line_end);
    text->bytes_before += (uint64_t)(text->at - text->begin);
    self->length = (size_t)(text->end - text->at);
    memmove(self->block + BYTES_MARGIN, text->at, self->length);

    size_t longest = (size_t)self->ctx->limits->most[LIMIT_row_bytes];
    size_t doubled = 2 * self->length > longest ? longest + 1 : 2 * self->length;
    self->goal = doubled > text->size ? doubled : text->size;
    return context_allows(self->ctx, LIMIT_row_bytes, self->length) && context_continues(self->ctx);
}

static bool make_room(text_stage *self, size_t length)
{
    enum { SMALL_BODY = 1 << 15 };
    if (self->block && length <= self->capacity)
        return true;
    size_t capacity = length > SMALL_BODY ? self->goal : 2 * length + 4096;
    char *block = context_resize(self->ctx, self->block, capacity + 2 * (size_t)BYTES_MARGIN, 1);
    if (!block)
        return false;
    self->block = memset(block, 0, BYTES_MARGIN);
    self->capacity = capacity;
    return true;
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    text_stage *self = (text_stage *)base;
    for (size_t taken; length; bytes += taken, length -= taken) {
        if (self->length == self->goal && (read_window(self) == READ_FAILED || !slide(self)))
            return false;
        taken = length < self->goal - self->length ? length : self->goal - self->length;
        if (!make_room(self, self->length + taken))
            return false;
        memcpy(self->block + BYTES_MARGIN + self->length, bytes, taken);
        self->length += taken;
    }
    return true;
}

static bool finish(stage *base)
{
    text_stage *self = (text_stage *)base;
    self->text.last = true;
    return make_room(self, self->length) && read_window(self) == READ_DONE;
}

static void close_text(stage *base)
{
    text_stage *self = (text_stage *)base;
    if (self->reader)
        self->reader->close(self->reader);
    context_free(self->ctx, self->block);
    context_free(self->ctx, self);
}

stage *text_open(builder *columns, body_format format, size_t window_size)
{
    text_stage *self = context_allocate(columns->in.ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (text_stage){.base = {feed, finish, close_text},
                         .ctx = columns->in.ctx,
                         .columns = columns,
                         .format = format,
                         .text.size = window_size,
                         .goal = window_size};
    return &self->base;
}
