/* Copies the elements of a binary array into a column. */
#pragma once

#include "api/input/columns/column.h"

typedef struct dtype {
    const char *name; /* as safetensors has it */
    size_t size;
    enum { DTYPE_BOOL, DTYPE_UNSIGNED, DTYPE_SIGNED, DTYPE_FLOAT, DTYPE_BFLOAT } kind;
} dtype;

/* NULL if it is not one that can be read. */
const dtype *dtype_named(span name);

/* Whether a float holds every value of the type, and the library should be given floats. */
static inline bool dtype_is_narrow_float(const dtype *type)
{
    return type->kind >= DTYPE_FLOAT && type->size <= sizeof(float);
}

/* Fills `count` claimed cells from little-endian elements, which need no alignment. */
[[nodiscard]] bool tensor_put(column *target, size_t first_cell, const dtype *type,
                              const char *elements, size_t count);
