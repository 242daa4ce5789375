/* Reads columns that a caller in this process holds: arrays, Arrow streams, or both. */
#pragma once

#include "api/input/arrow/abi.h"
#include "api/input/memory/array.h"

/* One with no role needs neither an array nor a stream. */
typedef struct memory_column {
    span name;
    role role;   /* ROLE_COUNT leaves that to the name and the options */
    bool member; /* of a role's named columns: a class, a model or a way to group */
    memory_array array;
    struct ArrowArrayStream *stream; /* in place of the array; it is not released */
} memory_column;

typedef struct memory_table {
    const memory_column *columns;
    size_t count;
    struct ArrowArrayStream *frame; /* of further columns, or NULL; it is not released */
} memory_table;

/* Gives the columns their roles, which the builder's `all` then shows in their order. */
[[nodiscard]] bool memory_add_columns(builder *columns, const memory_table *input);

/* Adds and fills them. The builder, and the table made from it, may borrow the arrays' elements. */
[[nodiscard]] bool memory_read_columns(builder *columns, const memory_table *input);
