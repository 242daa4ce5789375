/* From scanned JSON values to cells. */
#include "api/input/json/cells.h"

#include "api/input/columns/ids.h"
#include "api/input/columns/labels.h"
#include "api/input/columns/nested.h"
#include "api/input/columns/text_cells.h"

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

/* ---- Rows of any shape ---------------------------------------------------------------------- */

/* A row has been scanned as a whole, so these need only find where its values start and end. */

static const char *past_separators(const char *at)
{
    while (*at == ',' || (unsigned char)*at <= ' ')
        at++;
    return at;
}

static const char *past_leaf(const char *at)
{
    if (*at == '"' || json_opens_container(at))
        return skip_value(at, nullptr, 0);
    while (*at > ' ' && *at != ',' && *at != ']')
        at++;
    return at;
}

/* The first element at each depth shows the shape. False if a later one has another. */
static bool measure(span value, row_shape *shape)
{
    *shape = (row_shape){};
    for (const char *at = value.at; *at == '['; at = past_separators(at + 1))
        if (shape->rank++ == MAX_ROW_AXES)
            return false;
    size_t seen[1 + MAX_ROW_AXES] = {}, depth = 0, unmeasured = shape->rank;
    for (const char *at = value.at; unmeasured > 0;) {
        at = past_separators(at);
        if (*at == ']') {
            size_t length = seen[depth--];
            if (depth < unmeasured)
                shape->extents[unmeasured = depth] = length;
            if (shape->extents[depth] != length)
                return false;
            at++;
            continue;
        }
        seen[depth]++;
        if (depth == shape->rank)
            at = past_leaf(at);
        else if (*at++ == '[')
            seen[++depth] = 0;
        else
            return false;
    }
    return true;
}

/* The value after `last`, in an array of this rank. `depth` counts the brackets that are open. */
static span next_leaf(span last, size_t rank, size_t *depth)
{
    const char *at = past_separators(last.at + last.length);
    for (; *at == ']' || *depth < rank; at = past_separators(at + 1))
        *depth = *at == ']' ? *depth - 1 : *depth + 1;
    return (span){at, (size_t)(past_leaf(at) - at)};
}

static bool put_nested(json_reader *self, column *target, span value)
{
    /* A pattern takes far more memory than the row that it is learned from. */
    constexpr size_t MOST_STEPS = 1 << 16;
    records *sequence = &self->sequence;
    row_shape shape;
    if (!measure(value, &shape))
        return column_refuse(target, sequence->rows, PROBLEM_SHAPE_MISMATCH,
                             "has a row that is nested too deeply, or whose inner arrays differ in "
                             "length. Give the arrays within a row one length.");
    column *holder;
    size_t cell;
    if (!column_begin_nested_row(target, sequence->rows, &shape, &holder, &cell))
        return false;
    bool learned = holder == target && target->width <= MOST_STEPS;
    if (!learned)
        records_forget_layout(sequence);

    bool ok = shape.rank > 0 || fill_cell(self, holder, cell, value);
    const size_t leaves = shape.rank > 0 ? shape_cells(&shape) : 0;
    span leaf = {value.at, 0};
    for (size_t offset = 0, depth = 0; ok && offset < leaves; offset++) {
        leaf = next_leaf(leaf, shape.rank, &depth);
        ok = learned ? put_scalar(self, target, offset, leaf)
                     : fill_cell(self, holder, cell + offset, leaf);
    }
    return ok || problem_locate(&self->ctx->problem, nullptr, (int64_t)sequence->rows, -1);
}

/* Beside single labels, a row is at most one flat array, and a fault shows at once. */
static bool may_be_nested(const json_reader *self, const column *target)
{
    const column_list *used = &self->columns->used[ROLE_LABELS];
    const column *labels = used->count > 0 ? used->items[0] : nullptr;
    bool single =
        labels && labels->width > 0 && labels->nested->shape.rank == 0 && !labels->nested->items;
    return target->nested->items || target->nested->shape.rank > 0 ||
           (target->width == 0 && !single);
}

/* ---- Values --------------------------------------------------------------------------------- */

static bool put_array(json_reader *self, column *target, span array)
{
    if (may_be_nested(self, target))
        return put_nested(self, target, array);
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
    /* Ids that are read only in case `worst` comes may be anything, such as a text's tokens. */
    if (target->role == ROLE_IDS && json_opens_container(value.at) &&
        !ids_have_a_use(target->in, true)) {
        self->sequence.layout.usable = false;
        return column_claim(target, row + 1, row + 1);
    }
    if (*value.at == '[')
        return put_array(self, target, value);
    if (*value.at == '{')
        return put_vector(self, target, value);
    if ((*value.at == 'n' || *value.at == 'N') && (target->width != 1 || target->nested->items))
        return column_claim(target, row + 1, row + 1); /* the whole row is missing */
    if (target->nested->items)
        return put_nested(self, target, value);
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
