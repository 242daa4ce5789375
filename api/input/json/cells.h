/* What both JSON readers do with a value: put it into a row of a column. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/fast_path/records.h"
#include "api/input/scan/json_syntax.h"

/* The start of either reader's state. */
typedef struct json_reader {
    parser base;
    context *ctx;
    builder *columns;
    records sequence;
    scratch space;
} json_reader;

/* A zeroed reader of `size` bytes, whose sequence calls `read_one` with it. */
[[nodiscard]] void *json_reader_open(builder *columns, size_t size, parser methods,
                                     progress (*read_one)(void *reader, window *text));
void json_reader_close(json_reader *self);

/* Fills the sequence's next row from a scalar, an array of any shape or a Spark vector. */
[[nodiscard]] bool json_put_value(json_reader *self, column *target, span value);

/* Ends a record whose values have been put, or an empty sequence. */
[[nodiscard]] progress json_take_element(json_reader *self, window *text,
                                         const json_element *element);
