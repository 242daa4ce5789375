/* The parts of a stored batch, each a string of bytes of any length, kept as a series of blobs. */
#pragma once

#include "api/batches/manifest.h"
#include "server/store/sql.h"

/* A batch is stored as its manifest and a part for each column. These are their keys. */
#define MANIFEST_PART INTEGER(0)
sql_value part_of(role which);

void blocks_write(connection *db, int64_t batch, sql_value part, const void *bytes, size_t length);

size_t blocks_length(connection *db, int64_t batch, sql_value part);

/* Reads a part straight into `bytes`. False if the connection fails, and also, with no problem set,
 * if the part does not have this length. */
[[nodiscard]] bool blocks_read(connection *db, int64_t batch, sql_value part, void *bytes,
                               size_t length);
