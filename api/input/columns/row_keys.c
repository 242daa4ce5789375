/* Matches the rows of columns by their keys. */
#include "api/input/columns/row_keys.h"

#include <stdlib.h>

typedef struct keyed_row {
    uint64_t key;
    size_t row;
} keyed_row;

bool row_keys_open(column *owner)
{
    owner->keys = column_open(owner->in, (span){owner->name, strlen(owner->name)}, ROLE_IGNORED);
    if (owner->keys) {
        owner->keys->cell_size = sizeof(uint64_t);
        owner->keys->width = 1;
    }
    return owner->keys != nullptr;
}

static int by_key(const void *left, const void *right)
{
    const keyed_row *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static keyed_row *sorted_keys(const column *source)
{
    keyed_row *rows = context_allocate(source->in->ctx, source->rows, sizeof *rows);
    if (rows) {
        for (size_t row = 0; row < source->rows; row++)
            rows[row] = (keyed_row){((const uint64_t *)source->keys->cells)[row], row};
        qsort(rows, source->rows, sizeof *rows, by_key);
    }
    return rows;
}

static bool move_rows(column *source, const keyed_row *from, const keyed_row *to, char *cells)
{
    size_t row_size = source->width * source->cell_size;
    for (size_t i = 0; i < source->rows; i++) {
        if (from[i].key != to[i].key || (i > 0 && to[i].key == to[i - 1].key))
            return column_refuse(source, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                                 "and the labels have different or repeated index keys. Give every "
                                 "column the same keys, or send arrays.");
        memcpy(cells + to[i].row * row_size, (char *)source->cells + from[i].row * row_size,
               row_size);
    }
    memcpy(source->cells, cells, source->rows * row_size);
    if (source->first_missing != SIZE_MAX && source->in->chosen->drop_missing)
        source->first_missing = 0; /* it may now be anywhere */
    return true;
}

static bool reorder(column *source, const column *labels)
{
    context *ctx = source->in->ctx;
    keyed_row *from = sorted_keys(source), *to = from ? sorted_keys(labels) : nullptr;
    char *cells =
        to ? context_allocate(ctx, source->rows * source->width, source->cell_size) : nullptr;
    bool done = cells && move_rows(source, from, to, cells);
    context_free(ctx, cells);
    context_free(ctx, to);
    context_free(ctx, from);
    return done;
}

bool row_keys_align(builder *columns)
{
    const column *labels = builder_first_used(columns); /* or the scores, if there are none */
    for (size_t i = 0; i < columns->all.count; i++) {
        column *other = columns->all.items[i];
        if (other->role == ROLE_IGNORED || other == labels || (!other->keys && !labels->keys))
            continue;
        if (!other->keys || !labels->keys)
            return column_refuse(other->keys ? other : labels, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                                 "is an object, but \"%.100s\" is an array. Send both as arrays.",
                                 other->keys ? labels->name : other->name);
        if (memcmp(other->keys->cells, labels->keys->cells, labels->rows * sizeof(uint64_t)) != 0 &&
            !reorder(other, labels))
            return false;
    }
    return true;
}
