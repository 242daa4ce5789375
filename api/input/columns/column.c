#include "api/input/columns/column.h"

#include <stdarg.h>
#include <strings.h>

bool role_allows_columns(const read_settings *in, role which, size_t count)
{
    limit bound = roles[which].per_model && in->comparing ? LIMIT_models
                  : roles[which].per_class                ? LIMIT_classes
                                                          : LIMIT_columns;
    return count < 2 || context_allows(in->ctx, bound, count);
}

/* A body may have thousands of columns with no role, which are spared these. */
typedef struct used_column {
    column self;
    nesting nested;
    byte_buffer texts;
} used_column;

column *column_open(const read_settings *in, span name, role which)
{
    size_t size = which == ROLE_IGNORED ? sizeof(column) : sizeof(used_column);
    column *self = context_zeroed(in->ctx, 1, size + name.length + 1);
    if (!self)
        return nullptr;
    *self = (column){.in = in,
                     .name = memcpy((char *)self + size, name.at, name.length),
                     .nested = which == ROLE_IGNORED ? nullptr : &((used_column *)self)->nested,
                     .texts = which == ROLE_IGNORED ? nullptr : &((used_column *)self)->texts,
                     .role = which,
                     .first_missing = SIZE_MAX,
                     .cell_size = which == ROLE_IGNORED ? 0 : role_cell_size(which)};
    self->name[name.length] = '\0';
    memset(self->digit_codes, 0xFF, sizeof self->digit_codes);
    return self;
}

static void free_alone(column *self)
{
    if (!self)
        return;
    context *ctx = self->in->ctx;
    context_free(ctx, self->room ? self->room : self->cells);
    label_set_free(ctx, &self->labels);
    dictionary_free(ctx, &self->spellings);
    context_free(ctx, self);
}

void column_close(column *self)
{
    if (self) {
        free_alone(self->keys);
        free_alone(self->nested ? self->nested->items : nullptr);
        context_free(self->in->ctx, self->texts ? self->texts->bytes : nullptr);
    }
    free_alone(self);
}

bool column_locate(const column *self, size_t row)
{
    return problem_locate(&self->in->ctx->problem, self->name, row == SIZE_MAX ? -1 : (int64_t)row,
                          -1);
}

bool column_refuse(const column *self, size_t row, problem_kind kind, const char *format, ...)
{
    problem *failure = &self->in->ctx->problem;
    problem_set(failure, kind, "Column \"%.100s\" ", self->name);
    va_list arguments;
    va_start(arguments, format);
    message_append(failure->detail, &failure->named, format, arguments);
    va_end(arguments);
    return column_locate(self, row);
}

/* ---- Missing values ------------------------------------------------------------------------- */

static bool is_one_of(span text, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == text.length && strncasecmp(*words, text.at, text.length) == 0)
            return true;
    return false;
}

static const char *const missing_words[] = {"NA", "NaN", "null", "<NA>", "#N/A", nullptr};
static const char *const missing_numbers[] = {"N/A", "None",
                                              nullptr}; /* but plausible as classes */

bool is_missing_number(span text)
{
    return text.length == 0 || is_one_of(text, missing_words) || is_one_of(text, missing_numbers);
}

/* NA may be a class, if `classes` says so. As a group it is Namibia, and Nan is in Thailand. */
static bool stands_for_missing(const column *self, const label *value)
{
    const options *chosen = self->in->chosen;
    if (value->kind != LABEL_TEXT ||
        !is_one_of((span){value->text, strlen(value->text)}, missing_words))
        return false;
    if (roles[self->role].kind == CELL_CATEGORY)
        return strcasecmp(value->text, "null") == 0;
    return label_set_find(&chosen->classes, value) == LABEL_ABSENT;
}

static bool refuse_missing(const column *self, size_t row)
{
    column_refuse(self, row, PROBLEM_MISSING_VALUE,
                  "has a missing value (empty, null, NA or NaN). Fill it in, or pass "
                  "`missing=drop` to skip such rows.");
    if (self->role == ROLE_LABELS)
        problem_add(&self->in->ctx->problem, " For labels that come later, `missing=unlabelled`.");
    if (roles[self->role].kind == CELL_CLASS)
        problem_add(&self->in->ctx->problem, " If NA or null is a class, list it in `classes`.");
    return false;
}

static bool may_be_missing(const column *self, size_t row)
{
    const options *chosen = self->in->chosen;
    return chosen->drop_missing || self->in->options_pending ||
           (chosen->missing == MISSING_UNLABELLED && self->role == ROLE_LABELS) ||
           refuse_missing(self, row);
}

bool column_check_missing_word(const column *self, size_t row, const label *added)
{
    return !stands_for_missing(self, added) || may_be_missing(self, row);
}

static bool note_missing(column *self, size_t row)
{
    if (role_has_texts(self->role)) /* a row is whole without its id */
        return true;
    if (row < self->first_missing)
        self->first_missing = row;
    return may_be_missing(self, row);
}

static void erase(column *self, size_t first_cell, size_t end_cell)
{
    memset((char *)self->cells + first_cell * self->cell_size, 0xFF,
           (end_cell - first_cell) * self->cell_size);
}

bool column_put_missing(column *self, size_t cell)
{
    erase(self, cell, cell + 1);
    return note_missing(self, cell / self->width);
}

bool column_is_missing(const column *self, size_t cell)
{
    if (role_has_texts(self->role))
        return false;
    if (column_holds_labels(self))
        return column_code(self, cell) == COLUMN_MISSING;
    return self->cell_size == sizeof(float) ? isnan(((const float *)self->cells)[cell])
                                            : isnan(((const double *)self->cells)[cell]);
}

bool column_resolve_missing(column *self)
{
    for (uint32_t code = 0; code < self->labels.count; code++) {
        if (!stands_for_missing(self, &self->labels.items[code]))
            continue;
        for (size_t cell = 0; cell < self->rows * self->width; cell++)
            if (column_code(self, cell) == code && !column_put_missing(self, cell))
                return refuse_missing(self, self->first_missing);
    }
    return self->first_missing == SIZE_MAX || may_be_missing(self, self->first_missing);
}

/* ---- Rows ----------------------------------------------------------------------------------- */

void column_own_cells(column *self)
{
    if (self->room)
        self->cells = memcpy(self->room, self->cells, self->rows * self->width * self->cell_size);
    self->room = nullptr;
}

bool column_reserve(column *self, size_t rows)
{
    if (self->cells && rows * self->width <= self->capacity)
        return true;
    rows = room_towards(rows, self->expected_rows);
    void *cells = context_reserve(self->in->ctx, self->cells, &self->capacity, rows * self->width,
                                  self->cell_size);
    if (cells)
        self->cells = cells;
    return cells != nullptr;
}

bool column_claim(column *self, size_t first, size_t end)
{
    if (first > self->rows && !note_missing(self, self->rows))
        return false;
    if (self->width == 0)
        return true;
    size_t named = self->role == ROLE_IGNORED ? 0 : self->in->chosen_columns[self->role];
    if (!context_allows(self->in->ctx, LIMIT_scores, end * self->width * (named > 1 ? named : 1)))
        return column_locate(self, SIZE_MAX);
    if (!column_reserve(self, end))
        return false;
    if (first > self->rows)
        erase(self, self->rows * self->width, first * self->width);
    self->rows = end;
    return true;
}

bool column_end(column *self, size_t rows)
{
    if (self->role == ROLE_IGNORED) {
        self->rows = rows;
        return true;
    }
    self->width += self->width == 0;
    return column_claim(self, rows, rows);
}

bool column_set_width(column *self, size_t row, size_t width)
{
    if (width == 0)
        return column_refuse(self, row, PROBLEM_SHAPE_MISMATCH,
                             "has a row with no values. Send one value, or one per class.");
    if (self->width && width != self->width)
        return column_refuse(self, row, PROBLEM_SHAPE_MISMATCH,
                             "has a row of %zu after rows of %zu. Give every row one value per "
                             "class, in the same order.",
                             width, self->width);
    const bool is_one_class =
        self->in->chosen_columns[self->role] > 1 && !role_may_hold_models(self->in, self->role);
    if (width > 1 && (!roles[self->role].per_class || is_one_class))
        return column_refuse(self, row, PROBLEM_SHAPE_MISMATCH,
                             "has a row of %zu values. Send one value per row.", width);
    if (width > 1 && !context_allows(self->in->ctx, LIMIT_classes, width))
        return column_locate(self, row);
    self->width = width;
    return true;
}

bool column_begin_row(column *self, size_t row, size_t width)
{
    return column_set_width(self, row, width) && column_claim(self, row, row + 1);
}
