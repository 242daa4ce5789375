/* Reads a stream of Arrow's C interface into the column builder. These calls release no stream. */
#pragma once

#include "api/input/arrow/abi.h"
#include "api/input/columns/builder.h"

/* Reads a stream of record batches, whose fields are the last columns that will be added. */
[[nodiscard]] bool arrow_read_frame(builder *columns, struct ArrowArrayStream *stream);

/* Reads a stream of one column's values into a column that has been added and has a role. */
[[nodiscard]] bool arrow_read_column(const builder *columns, column *target,
                                     struct ArrowArrayStream *stream);

/* arrow_read_frame in two steps, between which a producer may leave out the fields whose columns
 * have no role. `first` is how many columns the builder had before. */
[[nodiscard]] bool arrow_add_fields(builder *columns, const struct ArrowSchema *frame);
[[nodiscard]] bool arrow_read_batches(builder *columns, size_t first,
                                      struct ArrowArrayStream *stream);
