/* Reads delimited text: a header, then one row per line. */
#include "api/input/csv/delimited.h"

#include "api/input/csv/fields.h"
#include "api/input/fast_path/records.h"

typedef struct delimited {
    parser base;
    context *ctx;
    builder *columns; /* `all` is the header */
    records sequence;
    char separator; /* 0 until the header is read */
    size_t named;   /* the header's fields, less any empty ones at its end */
    bool header_quoted;
    bool has_row_names; /* each row starts with a field that the header lacks */

    char mark;            /* the decimal mark, once a number has shown it */
    bool mark_is_certain; /* 1,234 alone could be a thousand and more */
    size_t field_count;   /* of the current line, less any empty ones at its end */
    size_t stored_count;  /* of `fields` */
    span *fields;         /* room for the header's and a row name */
    scratch space;
} delimited;

static const char *skip_field(const char *at, const char *end, char separator)
{
    const char *stop = field_end(at, end, separator);
    return separator == ' ' && stop == at ? nullptr : stop;
}

static bool unquote(delimited *self, span field, span *text, bool *quoted)
{
    *text = field_content(field, quoted);
    if (!*quoted || !memchr(text->at, '"', text->length))
        return true;
    char *out =
        context_reserve(self->ctx, self->space.bytes, &self->space.capacity, text->length, 1);
    if (!out)
        return false;
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++) {
        out[length++] = text->at[i];
        i += text->at[i] == '"' && text->at[i + 1] == '"';
    }
    self->space.bytes = out;
    *text = (span){out, length};
    return true;
}

/* ---- Decimal marks -------------------------------------------------------------------------- */

static bool is_numeral(span text)
{
    double value;
    return numeral_read_cell(text, &value);
}

/* If `text` is a number with a decimal comma, makes it a copy with a point, and gives the point. */
static const char *comma_to_point(span *text, char copy[LONGEST_NUMERAL])
{
    const char *comma = memchr(text->at, ',', text->length);
    if (!comma || text->length > LONGEST_NUMERAL)
        return nullptr;
    char *point = (char *)memcpy(copy, text->at, text->length) + (comma - text->at);
    *point = '.';
    if (!is_numeral((span){copy, text->length}))
        return nullptr;
    text->at = copy;
    return point;
}

static bool could_group_thousands(span number, const char *point)
{
    const char *first = number.at + (*number.at == '-' || *number.at == '+');
    return number.at + number.length - point == 4 && point > first && point - first <= 3 &&
           *first != '0' && bytes_is_digit(point[1]) && bytes_is_digit(point[2]);
}

static bool note_mark(delimited *self, const column *target, span field, char mark)
{
    if (self->mark && self->mark != mark)
        return column_refuse(target, self->sequence.rows, PROBLEM_INVALID_VALUE,
                             "has %.*s, but earlier numbers have a %s. Use one decimal mark, and "
                             "no thousands separators.",
                             SPAN_SHOWN(field), mark == '.' ? "comma" : "point");
    self->mark = mark;
    return true;
}

static bool respell_number(delimited *self, const column *target, span field, span *text,
                           char *copy)
{
    label_trim(&text->at, &text->length);
    const char *point = comma_to_point(text, copy);
    if (point) {
        self->mark_is_certain |= self->separator == ';' || !could_group_thousands(*text, point);
        return note_mark(self, target, field, ',');
    }
    if (self->mark == '.' || !memchr(text->at, '.', text->length) || !is_numeral(*text))
        return true;
    self->mark_is_certain = true;
    return note_mark(self, target, field, '.');
}

/* ---- Rows ----------------------------------------------------------------------------------- */

static bool put_label(delimited *self, column *target, span field)
{
    char copy[LONGEST_NUMERAL];
    span text;
    bool quoted;
    if (column_put_known(target, self->sequence.rows, field))
        return true;
    if (!unquote(self, field, &text, &quoted))
        return false;
    if (self->separator != ',' && !span_is_percentage(text))
        comma_to_point(&text, copy);
    return column_put_text(target, self->sequence.rows, field, text);
}

/* Also gives the notation that the numbers below this one may have. */
static bool put_number(delimited *self, column *target, span field, notation *style)
{
    char copy[LONGEST_NUMERAL];
    span text;
    bool quoted;
    if (!unquote(self, field, &text, &quoted) || !respell_number(self, target, field, &text, copy))
        return false;
    if (self->mark_is_certain && (quoted || self->mark != self->separator))
        style->mark = (unsigned char)self->mark;
    return column_put_text(target, self->sequence.rows, field, text);
}

static bool put_field(delimited *self, column *target, span field)
{
    notation style = {.mark = DECIMAL_NO_MARK};
    bool done = !target || target->role == ROLE_IGNORED ||
                (column_begin_row(target, self->sequence.rows, 1) &&
                 (column_holds_labels(target) ? put_label(self, target, field)
                                              : put_number(self, target, field, &style)));
    return done && pattern_add_value(self->ctx, &self->sequence.layout, target, 0, field, style);
}

static progress read_label(void *reader, const step *place, span field)
{
    bool quoted;
    span text = field_content(field, &quoted);
    if (text.length == 0 || span_is(text, place->target->name))
        return READ_MORE; /* the line may be empty, or the header again */
    return progress_if(put_label(reader, place->target, field));
}

static void split_line(delimited *self, field_walk *walk)
{
    self->field_count = self->stored_count = 0;
    for (size_t count = 1; field_walk_next(walk); count++) {
        bool quoted;
        if (field_content(walk->field, &quoted).length)
            self->field_count = count;
        if (count <= self->columns->all.count + 1)
            self->fields[self->stored_count++] = walk->field;
    }
}

/* As where files were joined end to end. */
static bool repeats_header(const delimited *self)
{
    bool same = self->field_count == self->named, quoted;
    for (size_t i = 0; same && i < self->named; i++) {
        span name = field_content(self->fields[i], &quoted);
        same = span_is(name, self->columns->all.items[i]->name);
    }
    return same;
}

static bool is_no_row(const delimited *self)
{
    bool comment = self->field_count == 1 && self->stored_count == 1 && *self->fields[0].at == '#';
    return self->field_count == 0 || comment || repeats_header(self);
}

/* R's write.table gives its row names no heading. But in 1,0,9 the comma may be a decimal one. */
static bool starts_with_row_name(const delimited *self)
{
    if (self->field_count != self->columns->all.count + 1)
        return false;
    bool quoted;
    field_content(self->fields[0], &quoted);
    if (self->separator != ',' || (quoted && self->header_quoted))
        return true;
    span last = self->fields[self->stored_count - 1];
    return memchr(self->fields[0].at, '.', (size_t)(last.at + last.length - self->fields[0].at));
}

static bool put_row(delimited *self, const char *start)
{
    const column_list *header = &self->columns->all;
    if (self->sequence.rows == 0)
        self->has_row_names = starts_with_row_name(self);
    size_t shift = self->has_row_names;
    if (self->field_count > header->count + shift || self->stored_count < self->named + shift) {
        bool extra = self->field_count > header->count + shift;
        problem_set(&self->ctx->problem, PROBLEM_SHAPE_MISMATCH,
                    "Expected %zu fields, but found %zu. %s", self->named + shift,
                    extra ? self->field_count : self->stored_count,
                    extra ? "Put quotes round any field that holds the separator, such as a "
                            "number with a decimal comma, and name every column."
                          : "Give every row all its fields, and remove notes below the table.");
        return problem_locate(&self->ctx->problem, nullptr, (int64_t)self->sequence.rows, -1);
    }
    pattern_start(&self->sequence.layout, start);
    for (size_t i = 0; i < self->stored_count && i < header->count + shift; i++)
        if (!put_field(self, i < shift ? nullptr : header->items[i - shift], self->fields[i]))
            return false;
    return true;
}

static progress refuse_unclosed(delimited *self, const window *text, const char *at)
{
    problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                "A quote opens a field and is not closed. Close it, and double any quote within.");
    return window_locate(text, at, &self->ctx->problem);
}

static progress read_row(void *reader, window *text)
{
    delimited *self = reader;
    field_walk walk = {.at = text->at};
    const char *start;
    do {
        start = walk.at + strspn(walk.at, "\r\n");
        if (start == text->end)
            return text->last ? READ_DONE : READ_MORE;
        walk = (field_walk){.text = text, .separator = self->separator, .at = start};
        split_line(self, &walk);
        if (walk.state != LINE_ENDED)
            return walk.state == LINE_CUT_SHORT ? READ_MORE : refuse_unclosed(self, text, walk.at);
    } while (is_no_row(self));

    if (!put_row(self, start))
        return window_locate(text, start, &self->ctx->problem);
    self->sequence.rows++;
    /* Where every row has an empty line after it, that is part of the pattern. */
    text->at = walk.at + strspn(walk.at, "\r\n");
    return progress_if(pattern_finish(self->ctx, &self->sequence.layout, text->at));
}

/* ---- The header and the end ----------------------------------------------------------------- */

static bool refuse_one_line(delimited *self, const window *text)
{
    span line = {text->at, (size_t)(text->end - text->at)};
    return problem_set(&self->ctx->problem, PROBLEM_NO_ROWS,
                       "The body is one line with no rows: \"%.*s\". curl -d removes line ends; "
                       "send a file with curl --data-binary @FILE, or send JSON.",
                       SPAN_SHOWN(line));
}

static const char *second_line(const window *text)
{
    const char *first_end = text->at + strcspn(text->at, "\r\n");
    return first_end + strspn(first_end, "\r\n");
}

/* JSON below a comment or a code fence is taken for a table. Returns READ_FAILED. */
static progress explain_json(delimited *self, const window *text)
{
    const char *second = second_line(text);
    if (*text->at == '{' || *second == '{' || *second == '[')
        problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                    "The body looks like JSON, but was read as a table. Remove any line above the "
                    "JSON, and send it as application/json.");
    return READ_FAILED;
}

static bool name_columns(delimited *self, field_walk *header)
{
    while (field_walk_next(header)) {
        span name;
        bool quoted;
        column *added = unquote(self, header->field, &name, &quoted)
                            ? builder_add(self->columns, name)
                            : nullptr;
        if (!added)
            return false;
        self->header_quoted |= quoted;
        self->named = *added->name ? self->columns->all.count : self->named;
    }
    return true;
}

static progress read_header(delimited *self, window *text)
{
    if (text->last && bytes_find(text->at, text->end, '\n', '\r', '\r') == text->end)
        return progress_if(refuse_one_line(self, text));
    if (!text->last && second_line(text) == text->end) /* explain_json may need it */
        return READ_MORE;
    field_walk header;
    progress state = field_find_header(self->columns, text, &header);
    if (state != READ_ON)
        return state;
    if (!name_columns(self, &header))
        return READ_FAILED;
    if (header.state == LINE_UNCLOSED)
        return refuse_unclosed(self, text, header.at);
    if (!builder_check_roles(self->columns))
        return explain_json(self, text);
    self->fields = context_allocate(self->ctx, self->columns->all.count + 1, sizeof *self->fields);
    self->separator = self->sequence.layout.separator = header.separator;
    text->at = header.at;
    text->line_end = header.at[-1] == '\r' && header.at[0] != '\r' ? '\r' : '\n';
    return progress_if(self->fields != nullptr);
}

static progress read_table(parser *base, window *text)
{
    delimited *self = (delimited *)base;
    progress state = self->separator ? READ_ON : read_header(self, text);
    if (state == READ_ON)
        state = records_read(&self->sequence, text);
    if (state != READ_DONE || !self->mark || self->mark_is_certain)
        return state;
    return progress_if(problem_set(&self->ctx->problem, PROBLEM_INVALID_VALUE,
                                   "In numbers such as 1,234 the comma could mark decimals or "
                                   "thousands. Write 1.234 or 1234."));
}

static void close_table(parser *base)
{
    delimited *self = (delimited *)base;
    records_free(&self->sequence);
    context_free(self->ctx, self->fields);
    context_free(self->ctx, self->space.bytes);
    context_free(self->ctx, self);
}

parser *delimited_open(builder *columns)
{
    context *ctx = columns->in.ctx;
    delimited *self = context_allocate(ctx, 1, sizeof *self);
    if (!self)
        return nullptr;
    *self = (delimited){
        .base = {read_table, close_table},
        .ctx = ctx,
        .columns = columns,
        .sequence = {.ctx = ctx,
                     .read_one = read_row,
                     .read_label = read_label,
                     .reader = self,
                     .layout.skip = skip_field},
    };
    return &self->base;
}
