/* Reads delimited text: a header, if it has one, then one row per line. */
#include "api/input/csv/delimited.h"

#include "api/input/csv/cells.h"
#include "api/input/csv/first_line.h"
#include "api/input/csv/header.h"
#include "api/input/csv/total_row.h"

typedef struct delimited {
    parser base;
    context *ctx;
    builder *columns; /* `all` is the header */
    csv_cells cells;
    char separator; /* 0 until the header is read */
    size_t named;   /* the header's fields, less any empty ones at its end */
    bool has_header, header_quoted;
    bool has_row_names; /* each row starts with a field that the header lacks */

    total_row last_row;
    size_t rows_inspected; /* how many there were when `last_row` was found */

    size_t field_count;  /* of the current line, less any empty ones at its end */
    size_t stored_count; /* of `fields` */
    span *fields;        /* room for the header's and a row name */
} delimited;

static const char *skip_field(const char *at, const char *end, char separator)
{
    const char *stop = field_end(at, end, separator);
    return separator == ' ' && stop == at ? nullptr : stop;
}

/* ---- Rows ----------------------------------------------------------------------------------- */

static progress read_label(void *reader, const step *place, span field)
{
    bool quoted;
    span text = field_content(field, &quoted);
    if (place->target->width > 1 || text.length == 0 || span_is(text, place->target->name))
        return READ_MORE; /* the label is in a list, or the line is empty or the header again */
    return progress_if(csv_put_label(&((delimited *)reader)->cells, place->target, field));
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
    bool same = self->has_header && self->field_count == self->named, quoted;
    for (size_t i = 0; same && i < self->named; i++) {
        span name = field_content(self->fields[i], &quoted);
        const column *heading = self->columns->all.items[i];
        same = span_is(name, heading->name) ||
               (heading->match.by == MATCH_POSITION && *heading->name == '@');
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
    if (self->cells.sequence.rows == 0)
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
        return problem_locate(&self->ctx->problem, nullptr, (int64_t)self->cells.sequence.rows, -1);
    }
    pattern_start(&self->cells.sequence.layout, start);
    for (size_t i = 0; i < self->stored_count && i < header->count + shift; i++)
        if (!csv_put_field(&self->cells, i < shift ? nullptr : header->items[i - shift],
                           self->fields[i]))
            return false;
    return true;
}

static progress refuse_unclosed(delimited *self, const window *text, const char *at)
{
    problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                "A quote opens a field and is not closed. Close it, and double any quote within.");
    return window_locate(text, at, &self->ctx->problem);
}

/* Returns READ_FAILED. */
static progress explain_row(delimited *self, const window *text, const char *start)
{
    problem *failure = &self->ctx->problem;
    field_walk line = {.text = text, .separator = self->separator, .at = start};
    total_row total = total_row_find(self->columns, line, self->has_row_names);
    if (*total.word && failure->row == (int64_t)self->cells.sequence.rows)
        problem_add(failure, " The row says \"%s\": if it sums the others, remove it.", total.word);
    return window_locate(text, start, failure);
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
        return explain_row(self, text, start);
    self->cells.sequence.rows++;
    /* Where every row has an empty line after it, that is part of the pattern. */
    text->at = walk.at + strspn(walk.at, "\r\n");
    return progress_if(pattern_finish(self->ctx, &self->cells.sequence.layout, text->at));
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

/* Whether the line has a number, or gives no column a role. */
static bool may_be_no_header(const delimited *self, field_walk line)
{
    bool quoted, any_role = false;
    for (size_t i = 0; field_walk_next(&line); i++) {
        if (field_kind_of(field_content(line.field, &quoted)) == FIELD_FRACTION)
            return true;
        any_role |= self->columns->all.items[i]->role != ROLE_IGNORED;
    }
    return !any_role;
}

/* Says why columns may be missing. JSON below a comment or a code fence is taken for a table.
 * Returns READ_FAILED. */
static progress explain_columns(delimited *self, const window *text, const table_start *start)
{
    if (start->is_header && may_be_no_header(self, start->line))
        problem_add(&self->ctx->problem, " If the file has no header, set `header=none` and choose "
                                         "columns by position, as in `labels=@1`.");
    const char *second = second_line(text);
    if (*text->at == '{' || *second == '{' || *second == '[')
        problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                    "The body looks like JSON, but was read as a table. Remove any line above the "
                    "JSON, and send it as application/json.");
    return READ_FAILED;
}

static column *add_column(delimited *self, const table_start *start, span field)
{
    size_t position = self->columns->all.count + 1;
    span name;
    bool quoted;
    if (!csv_unquote(&self->cells, field, &name, &quoted))
        return nullptr;
    self->header_quoted |= quoted;
    position_name instead = name_position(position);
    bool inferred = start->labels_position && position <= 2;
    if (!start->is_header && (name.length || inferred))
        name = (span){instead.text, strlen(instead.text)};
    if (inferred)
        return builder_add_as(self->columns, name,
                              position == start->labels_position ? ROLE_LABELS : ROLE_SCORES);
    return builder_add(self->columns, name, position);
}

static progress read_header(delimited *self, window *text)
{
    if (text->last && line_end(text->at, text->end) == text->end &&
        self->columns->in.chosen->header != HEADER_NONE)
        return progress_if(refuse_one_line(self, text));
    if (!text->last && second_line(text) == text->end) /* explain_columns may need it */
        return READ_MORE;
    table_start start;
    progress state = find_table_start(self->columns, text, &start);
    if (state != READ_ON)
        return state;
    field_walk line = start.line;
    while (field_walk_next(&line)) {
        const column *added = add_column(self, &start, line.field);
        if (!added)
            return READ_FAILED;
        self->named = *added->name ? self->columns->all.count : self->named;
    }
    if (line.state == LINE_UNCLOSED)
        return refuse_unclosed(self, text, line.at);
    if (!builder_check_roles(self->columns))
        return explain_columns(self, text, &start);
    self->fields = context_allocate(self->ctx, self->columns->all.count + 1, sizeof *self->fields);
    self->separator = self->cells.sequence.layout.separator = line.separator;
    self->cells.sequence.layout.skip_several = line.separator == ' ' ? nullptr : fields_end;
    self->has_header = start.is_header;
    text->at = start.is_header ? line.at : start.line.at;
    text->line_end = line.at[-1] == '\r' && line.at[0] != '\r' ? '\r' : '\n';
    return progress_if(self->fields != nullptr);
}

static progress read_table(parser *base, window *text)
{
    delimited *self = (delimited *)base;
    records *sequence = &self->cells.sequence;
    progress state = self->separator ? READ_ON : read_header(self, text);
    if (state == READ_ON)
        state = records_read(sequence, text);
    /* Only empty lines may follow, so each window's last row could be the file's. */
    if ((state == READ_MORE || state == READ_DONE) && sequence->rows > self->rows_inspected) {
        self->last_row =
            total_row_find_before(self->columns, text, self->separator, self->has_row_names);
        self->rows_inspected = sequence->rows;
    }
    if (state != READ_DONE)
        return state;
    return builder_pad(self->columns, sequence->rows, true) &&
                   total_row_check(&self->last_row, self->columns, sequence->rows) &&
                   decimal_mark_check(&self->cells.mark)
               ? READ_DONE
               : READ_FAILED;
}

static void close_table(parser *base)
{
    delimited *self = (delimited *)base;
    records_free(&self->cells.sequence);
    context_free(self->ctx, self->fields);
    context_free(self->ctx, self->cells.space.bytes);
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
        .cells.sequence = {.ctx = ctx,
                           .read_one = read_row,
                           .read_label = read_label,
                           .reader = self,
                           .layout.skip = skip_field},
    };
    return &self->base;
}
