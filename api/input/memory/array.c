#include "api/input/memory/array.h"

#include "api/base/integers.h"
#include "api/input/columns/labels.h"
#include "api/input/columns/nested.h"
#include "api/input/columns/text_cells.h"
#include "api/input/columns/times.h"

/* The first piece shows most labels. Those that have been seen are then coded on all cores, and
 * by a vector loop if they are 0 and 1. */
static constexpr size_t FIRST_PIECE_CELLS = 1 << 10;
static constexpr size_t PIECE_CELLS = 1 << 16;
static constexpr size_t PIECES_AT_ONCE = 64;

static bool check_rank(const column *target, size_t rank)
{
    return (rank >= 1 && rank <= 1 + MAX_ROW_AXES) ||
           column_refuse(target, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                         "has %zu dimensions. Give it from 1 to %zu.", rank, 1 + MAX_ROW_AXES);
}

static bool claim_cells(column *target, const memory_array *array)
{
    row_shape shape = {.rank = array->rank - 1};
    for (size_t axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = array->shape[1 + axis];
    return column_set_shape(target, &shape) && column_claim(target, 0, array->shape[0]);
}

typedef struct loan {
    const column *target;
    const char *elements;
} loan;

static bool any_unsuitable(const void *argument, size_t first, size_t end)
{
    const loan *offered = argument;
    const size_t size = offered->target->cell_size;
    return !numbers_suit_role(offered->elements + first * size, size, end - first,
                              offered->target->role);
}

static bool can_borrow(const column *target, const memory_array *array, size_t count)
{
    return roles[target->role].kind == CELL_NUMBER && array->type->kind == DTYPE_FLOAT &&
           array->type->size == target->cell_size &&
           (uintptr_t)array->elements % target->cell_size == 0 &&
           !context_any(target->in->ctx, count, any_unsuitable, &(loan){target, array->elements});
}

static bool put_instants(column *target, size_t first, const char *elements, size_t count)
{
    for (size_t cell = first; cell < first + count; cell++) {
        int64_t when;
        memcpy(&when, elements + (cell - first) * sizeof when, sizeof when);
        bool put;
        if (when == NO_INSTANT) {
            put = column_put_missing(target, cell);
        } else if (roles[target->role].kind == CELL_TIME) {
            put = column_put_instant(target, cell, when);
        } else if (!is_within_time((double)when)) {
            put = column_refuse(target, cell / target->width, PROBLEM_INVALID_VALUE,
                                "has a time outside the years 1 to 9999. Check its unit.");
        } else {
            const instant_text spelled = instant_format(when);
            const span text = {spelled.text, strlen(spelled.text)};
            put = column_put_known(target, cell, text) || column_put_text(target, cell, text, text);
        }
        if (!put)
            return false;
    }
    return true;
}

/* `codes` has the column's code for each level, or COLUMN_MISSING until a cell has shown it. */
static bool put_levels(column *target, size_t first, const memory_array *array,
                       const char *elements, size_t count, uint32_t *codes)
{
    for (size_t cell = first; cell < first + count; cell++) {
        uint32_t level;
        memcpy(&level, elements + (cell - first) * sizeof level, sizeof level);
        if (level < array->level_count && codes[level] != COLUMN_MISSING) {
            column_set_code(target, cell, codes[level]);
            continue;
        }
        const span text = level < array->level_count ? array->levels[level] : (span){"", 0};
        if (!column_put_text(target, cell, text, text))
            return false;
        if (text.length > 0 && column_holds_labels(target))
            codes[level] = column_code(target, cell);
    }
    return true;
}

/* Fills the cells from `first` on with the elements from `from` on. */
static bool put_piece(column *target, size_t first, const memory_array *array, size_t from,
                      size_t count, uint32_t *codes)
{
    const char *elements = array->elements + from * array->type->size;
    if (array->levels)
        return put_levels(target, first, array, elements, count, codes);
    if (array->instants)
        return put_instants(target, first, elements, count);
    return tensor_put(target, first, array->type, elements, count);
}

typedef struct pieces {
    column *target;
    const memory_array *array;
    size_t first, end; /* cells */
    bool filled[PIECES_AT_ONCE];
} pieces;

static void put_known_piece(void *argument, size_t index)
{
    pieces *some = argument;
    const size_t first = some->first + index * PIECE_CELLS;
    const dtype *type = some->array->type;
    some->filled[index] =
        tensor_put_known(some->target, first, type, some->array->elements + first * type->size,
                         lesser_size(some->end - first, PIECE_CELLS));
}

/* A piece with a new label is filled afterwards and in order, so no code depends on the threads. */
static bool put_pieces(pieces some, uint32_t *codes)
{
    context *ctx = some.target->in->ctx;
    const size_t count = (some.end - some.first + PIECE_CELLS - 1) / PIECE_CELLS;
    if (count > 1 && column_holds_labels(some.target) && !some.array->levels &&
        !some.array->instants)
        context_parallel_for(ctx, count, put_known_piece, &some);
    for (size_t index = 0, first = some.first; index < count; index++, first += PIECE_CELLS)
        if (!context_continues(ctx) ||
            !(some.filled[index] || put_piece(some.target, first, some.array, first,
                                              lesser_size(some.end - first, PIECE_CELLS), codes)))
            return false;
    return true;
}

static bool fill_regular(column *target, const memory_array *array, uint32_t *codes)
{
    if (!claim_cells(target, array))
        return false;
    const size_t cells = target->rows * target->width;
    if (can_borrow(target, array, cells)) {
        target->room = target->cells;
        target->cells = (void *)array->elements;
        return true;
    }
    for (size_t first = 0, end; first < cells; first = end) {
        /* Rounds start small, as the labels of an image show only by and by. */
        const size_t most =
            lesser_size(2 + 2 * (first / PIECE_CELLS), PIECES_AT_ONCE) * PIECE_CELLS;
        end = lesser_size(cells, first ? first + most : FIRST_PIECE_CELLS);
        if (!put_pieces((pieces){target, array, first, .end = end}, codes))
            return false;
    }
    return true;
}

static bool fill_ragged(column *target, const memory_array *array, uint32_t *codes)
{
    context *ctx = target->in->ctx;
    const ragged_rows *rows = &array->ragged;
    for (size_t row = 0, from = 0; row < rows->count; row++) {
        const int64_t *extents = rows->extents + row * rows->rank;
        if (extents[0] < 0) {
            if (!column_claim(target, row + 1, row + 1))
                return false;
            continue;
        }
        row_shape shape = {.rank = rows->rank};
        for (size_t axis = 0; axis < shape.rank; axis++)
            shape.extents[axis] = (size_t)extents[axis];
        size_t count = shape_cells(&shape), cell;
        column *holder;
        if (!context_continues(ctx) ||
            !column_begin_nested_row(target, row, &shape, &holder, &cell))
            return false;
        if (count > 0 && !put_piece(holder, cell, array, from, count, codes))
            return problem_locate(&ctx->problem, nullptr, (int64_t)row, -1);
        from += count;
    }
    return true;
}

bool array_fill(column *target, const memory_array *array, bool alone)
{
    context *ctx = target->in->ctx;
    if (!check_rank(target, array->rank + array->ragged.rank))
        return false;
    tensor_prepare(target, array->type, alone);
    uint32_t *codes = context_allocate(ctx, array->level_count, sizeof *codes);
    bool done = codes && memset(codes, 0xFF, array->level_count * sizeof *codes) &&
                (array->ragged.extents ? fill_ragged : fill_regular)(target, array, codes);
    context_free(ctx, codes);
    return done;
}
