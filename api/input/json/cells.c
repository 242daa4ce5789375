/* From scanned JSON values to cells. */
#include "api/input/json/cells.h"

static const notation json_notation = {.mark = '.', .strict = true};

static const char *skip_value(const char *at, const char *end, char separator)
{
    (void)end, (void)separator;
    json_fault fault;
    return json_scan_value(at, &fault);
}

static bool fill_cell(json_reader *self, column *target, size_t cell, span value)
{
    if (json_opens_container(value.at))
        return column_refuse(target, self->sequence.rows, PROBLEM_SHAPE_MISMATCH,
                             "is nested too deeply. Send one value per row, or one flat array.");
    if (*value.at == 'n' || *value.at == 'N')
        return column_put_missing(target, cell);
    if (column_put_known(target, cell, value))
        return true;
    if (*value.at != '"')
        return column_put_literal(target, cell, value);
    span text;
    return json_unquote(self->ctx, &self->space, value, &text) &&
           column_put_text(target, cell, value, text);
}

static progress read_label(void *reader, const step *place, span spelling)
{
    json_reader *self = reader;
    if (json_opens_container(spelling.at))
        return READ_MORE;
    size_t cell = self->sequence.rows * place->target->width + place->offset;
    return progress_if(fill_cell(self, place->target, cell, spelling));
}

void *json_reader_open(builder *columns, size_t size, parser methods,
                       progress (*read_one)(void *reader, window *text))
{
    context *ctx = columns->in.ctx;
    json_reader *self = context_zeroed(ctx, 1, size);
    if (self)
        *self = (json_reader){
            .base = methods,
            .ctx = ctx,
            .columns = columns,
            .sequence = {.ctx = ctx,
                         .read_one = read_one,
                         .read_label = read_label,
                         .reader = self,
                         .layout.skip = skip_value},
        };
    return self;
}

void json_reader_close(json_reader *self)
{
    records_free(&self->sequence);
    context_free(self->ctx, self->space.bytes);
    context_free(self->ctx, self);
}

static bool put_scalar(json_reader *self, column *target, size_t offset, span value)
{
    return fill_cell(self, target, self->sequence.rows * target->width + offset, value) &&
           pattern_add_value(self->ctx, &self->sequence.layout, target, offset, value,
                             json_notation);
}

static bool put_array(json_reader *self, column *target, span array)
{
    size_t width = 0, offset = 0;
    for (json_walk walk = {.at = array.at}; json_walk_next(&walk);)
        width++;
    if (!column_begin_row(target, self->sequence.rows, width))
        return false;
    for (json_walk walk = {.at = array.at}; json_walk_next(&walk);)
        if (!put_scalar(self, target, offset++, walk.value))
            return false;
    return true;
}

static bool put_vector(json_reader *self, column *target, span object)
{
    span type = json_member(object.at, "\"type\""), values = json_member(object.at, "\"values\"");
    if (span_is(type, "1") && values.at && *values.at == '[')
        return put_array(self, target, values);
    return column_refuse(target, self->sequence.rows, PROBLEM_INVALID_VALUE, "%s",
                         span_is(type, "0")
                             ? "has a sparse Spark vector. Convert it with vector_to_array."
                             : "has an object. Send a value, or an array with one per class.");
}

bool json_put_value(json_reader *self, column *target, span value)
{
    size_t row = self->sequence.rows;
    if (target->role == ROLE_IGNORED)
        return pattern_add_value(self->ctx, &self->sequence.layout, nullptr, 0, value,
                                 json_notation);
    if (*value.at == '[')
        return put_array(self, target, value);
    if (*value.at == '{')
        return put_vector(self, target, value);
    if ((*value.at == 'n' || *value.at == 'N') && target->width != 1)
        return column_claim(target, row + 1, row + 1); /* the whole row is missing */
    return column_begin_row(target, row, 1) && put_scalar(self, target, 0, value);
}

progress json_take_element(json_reader *self, window *text, const json_element *element)
{
    self->sequence.rows += element->value.at != nullptr;
    text->at = element->next;
    if (!element->closes)
        return progress_if(pattern_finish(self->ctx, &self->sequence.layout, element->next));
    self->sequence.layout.usable = false;
    return READ_DONE;
}
