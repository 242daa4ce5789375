/* Fills a column from an array that lies whole in memory. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/tensor/tensor.h"

/* NumPy's NaT. */
constexpr int64_t NO_INSTANT = INT64_MIN;

/* The shapes of rows that need not be alike. A first extent below 0 marks a missing row. */
typedef struct ragged_rows {
    size_t count, rank;
    const int64_t *extents; /* count x rank */
} ragged_rows;

typedef struct memory_array {
    const dtype *type;
    const char *elements; /* in row-major order */
    size_t rank;
    const uint64_t *shape;
    bool instants; /* the elements are Unix milliseconds, as I64 */
    /* If there are any, the elements are I32 indices into them. One out of range is missing. */
    const span *levels;
    size_t level_count;
    ragged_rows ragged; /* if it has extents, the array is flat and holds these rows end to end */
} memory_array;

/* The column borrows numbers that are already as it would hold them. `alone` is as for
 * tensor_prepare. */
[[nodiscard]] bool array_fill(column *target, const memory_array *array, bool alone);
