/* A column stays a matrix while its rows have one shape. The first row of another shape moves its
 * values into a flat column of their own. */
#include "api/input/columns/nested.h"

row_shape column_shape(const column *self)
{
    return self->nested->shape.rank > 0 || self->width < 2 ? self->nested->shape
                                                           : (row_shape){1, {self->width}};
}

row_extent column_row_extent(const column *self, size_t row)
{
    return self->nested->items ? ((const row_extent *)self->cells)[row]
                               : (row_extent){(uint32_t)(row * self->width), (uint32_t)self->width};
}

bool column_set_shape(column *self, const row_shape *shape)
{
    size_t cells = shape_cells(shape);
    if (cells == 0)
        return column_set_width(self, SIZE_MAX, 0); /* which refuses it */
    self->nested->shape = *shape;
    self->width = cells;
    return true;
}

bool column_refuse_ragged(const column *self)
{
    if (self->nested->odd_length == 0)
        column_refuse(self, self->nested->odd_row, PROBLEM_SHAPE_MISMATCH,
                      "has a row with no values. Send one value, or one per class.");
    else
        column_refuse(self, self->nested->odd_row, PROBLEM_SHAPE_MISMATCH,
                      "has a row of %zu after rows of %zu. Give every row one value per class, in "
                      "the same order.",
                      self->nested->odd_length, self->nested->usual_length);
    return problem_add(&self->in->ctx->problem,
                       " If rows are sentences, set `task=multiclass`; if they are sets of "
                       "classes, `task=multilabel`.");
}

static bool is_missing_row(const column *self, size_t row)
{
    size_t cell = row * self->width, end = cell + self->width;
    while (row >= self->first_missing && cell < end && column_is_missing(self, cell))
        cell++;
    return cell == end;
}

static bool make_ragged(column *self, size_t row, size_t length)
{
    context *ctx = self->in->ctx;
    self->nested->odd_row = row;
    self->nested->odd_length = length;
    self->nested->usual_length = self->width;
    if (!self->in->options_pending && !options_has(self->in->chosen, OPTION_TASK))
        return column_refuse_ragged(self);

    column *items = context_allocate(ctx, 1, sizeof *items);
    row_extent *extents = items ? context_allocate(ctx, self->rows + 1, sizeof *extents) : nullptr;
    if (!extents) {
        context_free(ctx, items);
        return false;
    }
    for (size_t i = 0; i < self->rows; i++)
        extents[i] = is_missing_row(self, i) ? (row_extent){COLUMN_MISSING, COLUMN_MISSING}
                                             : column_row_extent(self, i);
    *items = *self;
    items->keys = nullptr;
    items->rows *= self->width;
    items->width = 1;
    items->expected_rows = 0;

    self->nested->items = items;
    self->labels = (label_set){};
    self->spellings = (dictionary){};
    self->cells = extents;
    self->capacity = self->rows + 1;
    self->cell_size = sizeof *extents;
    self->width = 1;
    return true;
}

/* A ragged column's shape keeps its last extent only while all rows agree on it. */
static void note_shape(column *self, const row_shape *shape)
{
    row_shape *kept = &self->nested->shape;
    if (shape_cells(shape) == 0)
        return;
    if (self->nested->items->rows == 0)
        *kept = *shape;
    else if (kept->rank > 0 && (shape->rank != kept->rank ||
                                shape->extents[kept->rank - 1] != kept->extents[kept->rank - 1]))
        kept->extents[kept->rank - 1] = 0;
}

bool column_begin_nested_row(column *self, size_t row, const row_shape *shape, column **holder,
                             size_t *first_cell)
{
    size_t length = shape_cells(shape);
    if (!self->nested->items && length > 0 &&
        (self->width == 0 || shapes_match(shape, &self->nested->shape))) {
        *holder = self;
        *first_cell = row * length;
        return (self->width > 0 || column_set_shape(self, shape)) &&
               column_claim(self, row, row + 1);
    }
    if ((!self->nested->items && !make_ragged(self, row, length)) ||
        !column_claim(self, row, row + 1))
        return false;
    note_shape(self, shape);
    *holder = self->nested->items;
    *first_cell = self->nested->items->rows;
    ((row_extent *)self->cells)[row] = (row_extent){(uint32_t)*first_cell, (uint32_t)length};
    return column_claim(self->nested->items, *first_cell, *first_cell + length);
}

void column_replace_cells(column *self, void *cells, size_t rows, size_t width)
{
    column *items = self->nested->items;
    if (items) {
        self->cell_size = items->cell_size;
        self->labels = items->labels;
        if (items->first_missing != SIZE_MAX)
            self->first_missing = 0;
        items->texts = nullptr;
        items->labels = (label_set){};
        self->nested->items = nullptr;
        column_close(items);
    }
    if (cells != self->cells) {
        context_free(self->in->ctx, self->room ? self->room : self->cells);
        self->room = nullptr;
        self->capacity = rows * width;
    }
    self->cells = cells;
    self->rows = rows;
    self->width = width;
    self->nested->shape = (row_shape){};
    if (self->first_missing != SIZE_MAX) {
        size_t cell = 0;
        while (cell < rows * width && !column_is_missing(self, cell))
            cell++;
        self->first_missing = cell < rows * width ? cell / width : SIZE_MAX;
    }
}
