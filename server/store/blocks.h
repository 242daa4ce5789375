/* The parts of a stored batch, each a string of bytes of any length, kept as a series of blobs. */
#pragma once

#include "server/store/sql.h"

bool blocks_write(connection *db, int64_t batch, int part, const void *bytes, size_t length);

size_t blocks_length(connection *db, int64_t batch, int part);

/* Reads a part straight into `bytes`. False if the connection fails, and also, with no problem set,
 * if the part does not have this length. */
bool blocks_read(connection *db, int64_t batch, int part, void *bytes, size_t length);
