/* Spark and Hive write a partitioned table as site=north/part-0.parquet, and leave the column
 * `site` out of the file. These put it back, from the file's path below the table's folder. */
#pragma once

#include "api/input/arrow/abi.h"
#include "api/input/columns/builder.h"

/* Adds the path's keys that the frame lacks, as the builder's first columns. */
[[nodiscard]] bool partition_add_columns(builder *columns, const char *path,
                                         const struct ArrowSchema *frame);

/* Gives each of the first `count` columns its value in all rows. */
[[nodiscard]] bool partition_fill_columns(builder *columns, const char *path, size_t count,
                                          size_t rows);
