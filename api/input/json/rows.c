/* Reads row objects: an array of them, or JSON Lines. */
#include "api/input/json/rows.h"

#include "api/input/json/cells.h"

/* Rows with any key beyond these are read the slow way. */
static constexpr size_t MOST_UNUSED_KEYS = 1024;

typedef struct json_rows {
    json_reader json;
    enum { BEFORE_ROWS, IN_ROWS, AFTER_ROWS } stage;
    dictionary by_key; /* to indices of the builder's columns */
    dictionary unused_keys;
} json_rows;

static column *column_for(json_rows *self, span key)
{
    context *ctx = self->json.ctx;
    builder *columns = self->json.columns;
    span name;
    if (!json_unquote(ctx, &self->json.space, key, &name))
        return nullptr;
    uint32_t index = dictionary_find(&self->by_key, name.at, name.length);
    if (index != DICTIONARY_ABSENT)
        return columns->all.items[index];
    index = (uint32_t)columns->all.count;
    column *added = builder_add(columns, name, 0);
    return added && dictionary_add(ctx, &self->by_key, name.at, name.length, index) ? added
                                                                                    : nullptr;
}

static bool note_unused(json_rows *self, span key)
{
    dictionary *known = &self->unused_keys;
    return known->count == MOST_UNUSED_KEYS ||
           dictionary_find(known, key.at, key.length) != DICTIONARY_ABSENT ||
           dictionary_add(self->json.ctx, known, key.at, key.length, 0);
}

static bool put_member(json_rows *self, span key, span value)
{
    pattern *layout = &self->json.sequence.layout;
    size_t row = self->json.sequence.rows, first_step = layout->step_count;
    column *target = column_for(self, key);
    if (!target)
        return false;
    if (target->role == ROLE_IGNORED)
        return note_unused(self, key) && json_put_value(&self->json, target, value);
    if (target->rows > row)
        return column_refuse(target, row, PROBLEM_AMBIGUOUS_COLUMN,
                             "comes twice in one row. Remove one.");
    if (!json_put_value(&self->json, target, value))
        return false;
    pattern_add_member(layout, first_step,
                       (span){key.at, (size_t)(value.at + value.length - key.at)});
    return true;
}

static bool put_row(json_rows *self, span object)
{
    size_t row = self->json.sequence.rows;
    if (*object.at != '{') {
        problem_set(&self->json.ctx->problem, PROBLEM_MISSING_COLUMN,
                    "The row '%.*s' names no columns. Send objects such as {\"label\": 1, "
                    "\"score\": 0.8}, or one object of columns: {\"labels\": [...], \"scores\": "
                    "[...]}.",
                    SPAN_SHOWN(object));
        return problem_locate(&self->json.ctx->problem, nullptr, (int64_t)row, -1);
    }
    pattern *layout = &self->json.sequence.layout;
    pattern_start(layout, object.at);
    layout->object_length = object.length;
    layout->unused_keys = &self->unused_keys;
    for (json_walk walk = {.at = object.at}; json_walk_next(&walk);)
        if (!put_member(self, walk.key, walk.value))
            return false;
    return builder_pad(self->json.columns, row + 1, false);
}

static progress read_row(void *reader, window *text)
{
    json_rows *self = reader;
    records *sequence = &self->json.sequence;
    problem *failure = &self->json.ctx->problem;
    json_element element;
    progress state =
        json_scan_element(self->json.ctx, text, sequence->closer, sequence->rows == 0, &element);
    if (state != READ_ON)
        return state;
    if (!element.value.at || put_row(self, element.value))
        return json_take_element(&self->json, text, &element);
    /* A key that first comes late is missing from an earlier line. */
    bool here = failure->row == (int64_t)sequence->rows && text->line_end;
    return here ? window_locate(text, element.start, failure) : READ_FAILED;
}

static progress read_rows(parser *base, window *text)
{
    json_rows *self = (json_rows *)base;
    records *sequence = &self->json.sequence;
    context *ctx = self->json.ctx;
    if (self->stage == BEFORE_ROWS) {
        const char *at = json_scan_space(text->at);
        if (*at == '[') {
            text->at = at + 1;
            sequence->closer = ']';
        } else {
            text->line_end = '\n';
        }
        self->stage = IN_ROWS;
    }
    if (self->stage == IN_ROWS) {
        progress state = records_read(sequence, text);
        if (state != READ_DONE)
            return state;
        self->stage = AFTER_ROWS;
    }
    progress state = json_scan_end(ctx, text);
    if (state != READ_DONE)
        return state;
    if (sequence->rows == 0)
        return progress_if(problem_set(&ctx->problem, PROBLEM_NO_ROWS,
                                       "The array is empty. Send at least one row."));
    return builder_pad(self->json.columns, sequence->rows, true) ? READ_DONE : READ_FAILED;
}

static void close_rows(parser *base)
{
    json_rows *self = (json_rows *)base;
    dictionary_free(self->json.ctx, &self->by_key);
    dictionary_free(self->json.ctx, &self->unused_keys);
    json_reader_close(&self->json);
}

parser *json_rows_open(builder *columns)
{
    return json_reader_open(columns, sizeof(json_rows), (parser){read_rows, close_rows}, read_row);
}

/* The search for "}{" is there because it is far quicker than scanning a window of columns. */
static bool another_object_follows(const window *text, const char *start)
{
    json_fault fault;
    for (const char *at = start; (at = memchr(at, '}', (size_t)(text->end - at)));) {
        at = json_scan_space(at + 1);
        if (*at == '{') {
            const char *end = json_scan_value(start, &fault);
            return end && *json_scan_space(end) == '{';
        }
    }
    return false;
}

bool json_rows_detect(const builder *columns, const window *text, bool *is_row)
{
    constexpr ptrdiff_t LONGEST_LONE_ROW = 1 << 16;
    json_fault fault;
    const char *at = json_scan_space(text->at);
    *is_row = another_object_follows(text, at);
    if (*is_row || text->end - at > LONGEST_LONE_ROW)
        return true;

    /* A file of one line: it has one label where an object of columns has an array. */
    span key;
    while (at && (*at == '{' || *at == ',') &&
           (at = json_scan_key(json_scan_space(at + 1), &key, &fault))) {
        span name = {key.at + 1, key.length - 2};
        role_match match;
        if (!match_role(&columns->matcher, name, 0, &match))
            return false;
        if (match.role == ROLE_LABELS ||
            (match.role == ROLE_SCORES && options_allow_no_labels(columns->in.chosen))) {
            *is_row =
                !json_opens_container(at) && option_named(name.at, name.length) == OPTION_COUNT;
            break;
        }
        at = json_scan_value(at, &fault);
        at = at ? json_scan_space(at) : nullptr;
    }
    return true;
}
