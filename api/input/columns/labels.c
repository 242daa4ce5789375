#include "api/input/columns/labels.h"

bool column_allows_labels(const column *self, size_t row, size_t count)
{
    if (!context_allows(self->in->ctx, roles[self->role].most_levels, count))
        return column_locate(self, row);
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
    return !too_many && column_check_missing_word(self, row, added);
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

bool column_put_label(column *self, size_t cell, span spelling, span text, bool by_value)
{
    size_t row = cell / self->width, known = self->labels.count;
    uint32_t code;
    auto add = by_value ? label_set_add : label_set_add_text;
    if (!add(self->in->ctx, &self->labels, text.at, text.length, &code))
        return column_locate(self, row);
    if (code == known && !admit_label(self, row, &self->labels.items[code]))
        return false;
    column_set_code(self, cell, code);
    return remember(self, spelling, code);
}

bool column_put_known(column *self, size_t cell, span spelling)
{
    uint32_t code = dictionary_find(&self->spellings, spelling.at, spelling.length);
    if (code != DICTIONARY_ABSENT)
        column_set_code(self, cell, code);
    return code != DICTIONARY_ABSENT;
}
