/* Copies the elements of a binary array into a column. */
#pragma once

#include "api/input/columns/column.h"

typedef enum dtype_kind {
    DTYPE_BOOL,
    DTYPE_UNSIGNED,
    DTYPE_SIGNED,
    DTYPE_FLOAT,
    DTYPE_BFLOAT
} dtype_kind;

typedef struct dtype {
    const char *name; /* as safetensors has it */
    size_t size;
    dtype_kind kind;
} dtype;

/* NULL if it is not one that can be read. */
const dtype *dtype_named(span name);
const dtype *dtype_of_kind(dtype_kind kind, size_t size);

/* Before the first cell: notes a narrow type of float. A column that is `alone` in its role then
 * holds floats, if the role allows them. */
void tensor_prepare(column *target, const dtype *type, bool alone);

/* Fills `count` claimed cells from little-endian elements, which need no alignment. */
[[nodiscard]] bool tensor_put(column *target, size_t first_cell, const dtype *type,
                              const char *elements, size_t count);

/* The same for a column of labels, but it gives up at one that the column has not seen. It changes
 * only those cells, so threads may fill one column together. */
[[nodiscard]] bool tensor_put_known(column *target, size_t first_cell, const dtype *type,
                                    const char *elements, size_t count);
