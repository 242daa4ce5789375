/* Parquet, Arrow files and Arrow streams, which the context's `decode_arrow` decodes. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/stage.h"

/* Whether data that starts so is in one of the formats. 16 bytes tell. */
bool is_arrow_file(span head);

/* Reads a whole file, touching only its index and the columns that have a role. `path` is as
 * in partition.h, and may be empty. */
[[nodiscard]] bool arrow_read_file(builder *columns, span bytes, const char *path);

/* A file's index is at its end, so this stage holds the body until that has come. */
[[nodiscard]] stage *arrow_file_open(builder *columns);
