/* Checks and stores the values of one column. */
#include "api/input/columns/column.h"

#include "api/base/number.h"
#include "api/input/scan/numeral.h"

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
    text_block texts;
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

static bool locate(const column *self, size_t row)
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
    return locate(self, row);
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
    /* Growing may copy, so it goes in long strides towards the expected size. */
    size_t stride = 16 * rows, ample = self->expected_rows + self->expected_rows / 16;
    if (rows < ample)
        rows = stride < ample ? stride : ample;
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
        return locate(self, SIZE_MAX);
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
        return locate(self, row);
    self->width = width;
    return true;
}

bool column_begin_row(column *self, size_t row, size_t width)
{
    return column_set_width(self, row, width) && column_claim(self, row, row + 1);
}

/* ---- Values --------------------------------------------------------------------------------- */

bool column_put_number(column *self, size_t cell, double value)
{
    if (isnan(value))
        return column_put_missing(self, cell);
    if (isinf(value))
        return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                             "has an infinite value. Send finite numbers.");
    if (!role_accepts(&roles[self->role], value)) {
        char shown[NUMBER_MAX_LENGTH];
        int length = (int)(number_format(shown, value) - shown);
        return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE, "has %.*s. %s",
                             length, shown, roles[self->role].rule);
    }
    ((double *)self->cells)[cell] = value;
    return true;
}

bool column_refuse_large_whole(const column *self, size_t cell, span text)
{
    return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                         "has %.*s. Whole numbers beyond 2^53 would be rounded, so that different "
                         "ones tie. Subtract the smallest from all of them, or send their ranks.",
                         SPAN_SHOWN(text));
}

bool column_check_percentages(const column *self)
{
    const double *cells = self->cells, most = fmax(1, self->largest_percentage);
    for (size_t cell = 0; self->has_percentages && cell < self->rows * self->width; cell++)
        if (fabs(cells[cell]) > most)
            return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                                 "has %g among percentages. Write a %% after every number, or "
                                 "after none.",
                                 cells[cell]);
    return true;
}

static bool put_numeral(column *self, size_t cell, span text)
{
    const role_description *about = &roles[self->role];
    bool percentage = span_is_percentage(text);
    double value;
    if (numeral_read_cell(text, &value) && !(percentage && about->whole)) {
        if (about->ranked && numeral_is_too_large_whole(text, '.'))
            return column_refuse_large_whole(self, cell, text);
        self->has_percentages |= percentage;
        if (percentage)
            self->largest_percentage = fmax(self->largest_percentage, fabs(value));
        return column_put_number(self, cell, value);
    }
    if (is_missing_number(text))
        return column_put_missing(self, cell);
    return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                         "has \"%.*s\", which is not a number. Send plain numbers, such as %s.",
                         SPAN_SHOWN(text),
                         about->per_class ? "0.25, or pass classes as predictions" : "2");
}

static bool put_time(column *self, size_t cell, time_form form, double value)
{
    if (self->time_form && self->time_form != form)
        return column_refuse(self, cell, PROBLEM_INVALID_VALUE,
                             "writes this time in another way than those before it. Write them "
                             "all alike, best as 2027-01-31T08:00:00Z.");
    self->time_form = form;
    return column_put_number(self, cell, value);
}

bool column_put_instant(column *self, size_t cell, instant when)
{
    return put_time(self, cell, TIME_INSTANT, (double)when);
}

static bool put_time_text(column *self, size_t cell, span text)
{
    double value;
    const time_form form = date_text_read(text.at, text.length, &value);
    if (form)
        return put_time(self, cell, form, value);
    if (is_missing_number(text) || span_is(text, "NaT"))
        return column_put_missing(self, cell);
    if (!span_is_percentage(text) && numeral_read_cell(text, &value))
        return put_time(self, cell, TIME_NUMBER, value);
    return column_refuse(self, cell, PROBLEM_INVALID_VALUE,
                         "has \"%.*s\", which is not a time. Send dates that exist, such as "
                         "2027-01-31T08:00:00Z, or Unix times. Write a zone as an offset, such as "
                         "+01:00, and then the year first.",
                         SPAN_SHOWN(text));
}

bool column_allows_labels(const column *self, size_t row, size_t count)
{
    if (!context_allows(self->in->ctx, roles[self->role].most_levels, count))
        return locate(self, row);
    if (roles[self->role].kind == CELL_CLASS && count > CUTLINE_MAX_CLASSES)
        return column_refuse(self, row, PROBLEM_LIMIT_EXCEEDED, "has more than %d classes.",
                             CUTLINE_MAX_CLASSES);
    return true;
}

static bool is_unlisted_fraction(const column *self, const label *value)
{
    return value->number != floor(value->number) && roles[self->role].kind == CELL_CLASS &&
           label_set_find(&self->in->chosen->classes, value) == LABEL_ABSENT;
}

static bool refuse_fraction(const column *self, size_t row, const label *value)
{
    column_refuse(self, row, PROBLEM_INVALID_VALUE, "has %s, but %s are classes.", value->text,
                  roles[self->role].name);
    problem *failure = &self->in->ctx->problem;
    if (roles[self->role].whole)
        problem_add(failure, " Pass fractional numbers as scores: `scores=%.100s`.", self->name);
    else
        problem_add(failure, " If they are soft labels or measurements, round them.");
    return problem_add(failure, " List any class with a decimal point in `classes`.");
}

static bool admit_label(column *self, size_t row, const label *added)
{
    /* A body may list its classes last, so until then only too many of them show a fraction up. */
    bool too_many = !column_allows_labels(self, row, self->labels.count);
    if (is_unlisted_fraction(self, added) &&
        (too_many || (roles[self->role].whole && !self->in->options_pending)))
        return refuse_fraction(self, row, added);
    return !too_many && (!stands_for_missing(self, added) || may_be_missing(self, row));
}

bool column_check_fractions(const column *self)
{
    for (uint32_t code = 0; roles[self->role].whole && code < self->labels.count; code++) {
        if (!is_unlisted_fraction(self, &self->labels.items[code]))
            continue;
        size_t cell = 0;
        while (cell + 1 < self->rows * self->width && column_code(self, cell) != code)
            cell++;
        return refuse_fraction(self, cell / self->width, &self->labels.items[code]);
    }
    return true;
}

/* One label has any number of spellings (1, 1.0, 1.00 ...), so only so many are kept. */
static bool remember(column *self, span spelling, uint32_t code)
{
    if (spelling.length == 1 && *spelling.at >= '0' && *spelling.at <= '9')
        self->digit_codes[*spelling.at - '0'] = code;
    else
        self->spelled_out = true;
    return self->spellings.count > 4 * self->labels.count + 64 ||
           spelling.length > 8 * self->in->ctx->limits->most[LIMIT_label_bytes] ||
           dictionary_add(self->in->ctx, &self->spellings, spelling.at, spelling.length, code);
}

static bool put_label(column *self, size_t cell, span spelling, span text, bool by_value)
{
    size_t row = cell / self->width, known = self->labels.count;
    uint32_t code;
    auto add = by_value ? label_set_add : label_set_add_text;
    if (!add(self->in->ctx, &self->labels, text.at, text.length, &code))
        return locate(self, row);
    if (code == known && !admit_label(self, row, &self->labels.items[code]))
        return false;
    column_set_code(self, cell, code);
    return remember(self, spelling, code);
}

/* A data frame turns whole ids into 7.0 once one is missing. */
static size_t id_length(span id)
{
    if (id.length < 3 || id.at[id.length - 2] != '.' || id.at[id.length - 1] != '0')
        return id.length;
    size_t digits = *id.at == '-';
    while (id.at[digits] >= '0' && id.at[digits] <= '9')
        digits++;
    return digits == id.length - 2 ? digits : id.length;
}

bool column_put_id(column *self, size_t cell, span text)
{
    context *ctx = self->in->ctx;
    if (!is_utf8_text(text.at, text.length))
        return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                             "has an id that is not UTF-8 text. Save the file as UTF-8, or name "
                             "its charset.");
    text_block *block = self->texts;
    const size_t offset = block->length, length = id_length(text);
    char *texts = context_allows(ctx, LIMIT_label_bytes, length)
                      ? context_reserve(ctx, block->bytes, &block->capacity, offset + length + 1, 1)
                      : nullptr;
    if (!texts)
        return locate(self, cell / self->width);
    *(char *)mempcpy(texts + offset, text.at, length) = '\0';
    block->bytes = texts;
    block->length += length + 1;
    ((uint64_t *)self->cells)[cell] = offset;
    return true;
}

bool column_put_known(column *self, size_t cell, span spelling)
{
    uint32_t code = dictionary_find(&self->spellings, spelling.at, spelling.length);
    if (code != DICTIONARY_ABSENT)
        column_set_code(self, cell, code);
    return code != DICTIONARY_ABSENT;
}

bool column_put_text(column *self, size_t cell, span spelling, span text)
{
    label_trim(&text.at, &text.length);
    if (text.length == 0)
        return column_put_missing(self, cell);
    if (role_has_texts(self->role))
        return column_put_id(self, cell, text);
    if (roles[self->role].kind == CELL_TIME)
        return put_time_text(self, cell, text);
    return column_holds_labels(self)
               ? put_label(self, cell, spelling, text, roles[self->role].kind == CELL_CLASS)
               : put_numeral(self, cell, text);
}

bool column_put_literal(column *self, size_t cell, span literal)
{
    return column_holds_labels(self) ? put_label(self, cell, literal, literal, true)
                                     : column_put_text(self, cell, literal, literal);
}
