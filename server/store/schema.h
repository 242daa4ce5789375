/* The store's tables, and which format a file is in. docs/storage-format.md describes them. */
#pragma once

#include "server/store/sql.h"

constexpr int32_t APPLICATION_ID = 0x6375746C; /* "cutl" */

/* Refuses a foreign file or a newer format. A file is in format 0 from its creation until its
 * tables are committed. */
[[nodiscard]] bool schema_read_format(connection *db, int *format);

/* Outside a transaction: gives a file in format 0 its tables. */
[[nodiscard]] bool schema_create(connection *db);

/* In a write: brings the tables to the newest format. */
[[nodiscard]] bool schema_upgrade(connection *db, int format);

/* Checks the structure of every page. */
[[nodiscard]] bool schema_is_sound(connection *db);
