/* An Arrow array with its type, and what its buffers hold. Indices count from the array's offset.
 */
#pragma once

#include "api/base/integers.h"
#include "api/input/arrow/abi.h"
#include "api/input/tensor/tensor.h"

typedef enum arrow_kind : uint8_t {
    ARROW_UNSUPPORTED,
    ARROW_NULL,
    ARROW_BOOLEAN,
    ARROW_NUMBER,
    ARROW_DECIMAL,
    ARROW_TEXT,
    ARROW_TEXT_VIEW,
    ARROW_FIXED_BYTES,
    ARROW_INSTANT,
    ARROW_DICTIONARY,
    ARROW_LIST, /* this kind and those after it have several values in a row */
    ARROW_LIST_VIEW,
    ARROW_FIXED_LIST,
    ARROW_SPARK_VECTOR
} arrow_kind;

typedef struct arrow_type {
    arrow_kind kind;
    size_t size;         /* the bytes of a value, an index or an offset; a fixed list's length */
    const dtype *number; /* of numbers */
    int64_t scale;       /* a decimal's digits after the point; an instant's ticks in a day */
} arrow_type;

/* The members of a Spark vector, which is dense if `type` is 1. */
enum { VECTOR_TYPE, VECTOR_SIZE, VECTOR_INDICES, VECTOR_VALUES, VECTOR_MEMBERS };

arrow_type arrow_type_of(const struct ArrowSchema *schema);

/* The type of single values, inside any lists and a dictionary, and how many lists that is. */
const struct ArrowSchema *arrow_value_schema(const struct ArrowSchema *schema, size_t *rank);

static inline bool arrow_is_list(arrow_kind kind)
{
    return kind == ARROW_LIST || kind == ARROW_LIST_VIEW || kind == ARROW_FIXED_LIST;
}

typedef struct arrow_array {
    const struct ArrowSchema *schema;
    const struct ArrowArray *data;
    arrow_type type;
} arrow_array;

typedef struct arrow_range {
    size_t first, count;
} arrow_range;

static inline arrow_array arrow_array_of(const struct ArrowSchema *schema,
                                         const struct ArrowArray *data)
{
    return (arrow_array){schema, data, arrow_type_of(schema)};
}

static inline arrow_array arrow_child(const arrow_array *parent, size_t which)
{
    return arrow_array_of(parent->schema->children[which], parent->data->children[which]);
}

static inline bool arrow_bit(const arrow_array *array, size_t buffer, size_t index)
{
    size_t bit = (size_t)array->data->offset + index;
    return ((const uint8_t *)array->data->buffers[buffer])[bit / 8] >> bit % 8 & 1;
}

static inline bool arrow_is_null(const arrow_array *array, size_t index)
{
    return array->type.kind == ARROW_NULL ||
           (array->data->null_count && array->data->buffers[0] && !arrow_bit(array, 0, index));
}

/* How many values from the start of a range are not null. */
size_t arrow_valid_run(const arrow_array *array, arrow_range range);

/* Where an item of `type.size` bytes lies in a buffer. It may not be aligned. */
static inline const char *arrow_item(const arrow_array *array, size_t buffer, size_t index)
{
    return (const char *)array->data->buffers[buffer] +
           ((size_t)array->data->offset + index) * array->type.size;
}

/* That item as an index, an offset or a length, none of which is negative. */
static inline size_t arrow_size_at(const arrow_array *array, size_t buffer, size_t index)
{
    return load_unsigned(arrow_item(array, buffer, index), array->type.size);
}

/* The bytes of a text or a text view. */
span arrow_text(const arrow_array *array, size_t index);

/* The items of a list of any kind, among those of its child. */
arrow_range arrow_list(const arrow_array *array, size_t index);
