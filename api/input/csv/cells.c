/* From fields to cells: labels, numbers and lists of them. */
#include "api/input/csv/cells.h"

#include "api/input/columns/labels.h"
#include "api/input/columns/text_cells.h"
#include "api/input/csv/fields.h"
#include "api/input/csv/list.h"

bool csv_unquote(csv_cells *self, span field, span *text, bool *quoted)
{
    *text = field_content(field, quoted);
    if (!*quoted || !memchr(text->at, '"', text->length))
        return true;
    char *out = context_reserve(self->sequence.ctx, self->space.bytes, &self->space.capacity,
                                text->length, 1);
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

bool csv_put_label(csv_cells *self, column *target, span field)
{
    char copy[LONGEST_NUMERAL];
    span text;
    bool quoted;
    if (column_put_known(target, self->sequence.rows, field))
        return true;
    if (!csv_unquote(self, field, &text, &quoted))
        return false;
    if (self->sequence.layout.separator != ',' && !span_is_percentage(text))
        text = with_decimal_point(text, copy);
    return column_put_text(target, self->sequence.rows, field, text);
}

/* Also gives the notation that the numbers below this one may have. */
static bool put_number(csv_cells *self, column *target, span field, notation *style)
{
    const char separator = self->sequence.layout.separator;
    char copy[LONGEST_NUMERAL];
    span text;
    bool quoted;
    if (!csv_unquote(self, field, &text, &quoted) ||
        !decimal_mark_note(&self->mark, separator, target, self->sequence.rows, &text, copy))
        return false;
    if (self->mark.is_certain && (quoted || self->mark.sign != separator))
        style->mark = (unsigned char)self->mark.sign;
    return column_put_text(target, self->sequence.rows, field, text);
}

static bool put_single(csv_cells *self, column *target, span field)
{
    notation style = {.mark = DECIMAL_NO_MARK};
    return column_begin_row(target, self->sequence.rows, 1) &&
           (column_holds_labels(target) ? csv_put_label(self, target, field)
                                        : put_number(self, target, field, &style)) &&
           pattern_add_value(self->sequence.ctx, &self->sequence.layout, target, 0, field, style);
}

static bool put_id(csv_cells *self, column *target, span field)
{
    span text;
    bool quoted;
    return column_begin_row(target, self->sequence.rows, 1) &&
           csv_unquote(self, field, &text, &quoted) &&
           column_put_text(target, self->sequence.rows, field, text) &&
           pattern_add_value(self->sequence.ctx, &self->sequence.layout, target, 0, field,
                             (notation){});
}

/* ---- Lists ---------------------------------------------------------------------------------- */

static bool is_listed_class(const column *target, span text)
{
    const label_set *classes = &target->in->chosen->classes;
    return dictionary_find(&classes->indices, text.at, text.length) != DICTIONARY_ABSENT;
}

/* A class may be called [0,1], so the first label decides for its whole column. */
static bool holds_list(const column *target, span text, list_walk *items)
{
    if (!column_holds_labels(target) || target->width > 1)
        return list_walk_start(items, text);
    return target->width == 0 && roles[target->role].per_class && list_walk_start(items, text) &&
           list_is_indicator(*items) && !is_listed_class(target, text);
}

static bool put_list(csv_cells *self, column *target, list_walk items)
{
    /* Programs print lists, so their mark is a point whatever the file's is. */
    constexpr notation STYLE = {.mark = '.', .strict = true};
    const size_t row = self->sequence.rows;
    if (list_is_abridged(items))
        return column_refuse(target, row, PROBLEM_INVALID_VALUE,
                             "has a list that was cut short with \"...\". Call tolist() on each "
                             "array before saving.");
    if (!column_begin_row(target, row, list_length(items)))
        return false;
    for (size_t offset = 0; list_walk_next(&items); offset++) {
        size_t cell = row * target->width + offset;
        if (!(column_put_known(target, cell, items.item) ||
              column_put_text(target, cell, items.item, items.item)) ||
            !pattern_add_value(self->sequence.ctx, &self->sequence.layout, target, offset,
                               items.item, STYLE))
            return false;
    }
    return true;
}

/* An empty cell stands for a whole row of values, and does not show how many that is. */
static bool leaves_row_missing(const column *target, span text)
{
    if (target->width == 1)
        return false;
    return column_holds_labels(target) && target->width == 0 ? text.length == 0
                                                             : is_missing_number(text);
}

bool csv_put_field(csv_cells *self, column *target, span field)
{
    records *sequence = &self->sequence;
    if (!target || target->role == ROLE_IGNORED)
        return pattern_add_value(sequence->ctx, &sequence->layout, nullptr, 0, field, (notation){});
    if (role_has_texts(target->role))
        return put_id(self, target, field);
    bool quoted;
    span text = field_content(field, &quoted);
    label_trim(&text.at, &text.length);
    list_walk items;
    if (holds_list(target, text, &items))
        return put_list(self, target, items);
    if (!leaves_row_missing(target, text))
        return put_single(self, target, field);
    sequence->layout.usable = false;
    return column_claim(target, sequence->rows + 1, sequence->rows + 1);
}
