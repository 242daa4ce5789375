/* Deleting a run when the disk cannot take one more page. A tombstone is an empty file beside the
 * store, named after the run's revision. It hides the run until the deletion can be written. */
#pragma once

#include "server/store/sql.h"

/* An SQL condition on a row of `runs`. Its one value is a connection's `tombstones`. */
#define HAS_TOMBSTONE "ifnull(instr(?, ' ' || revision || ' '), 0)"

/* Durably hides the run. */
[[nodiscard]] bool tombstone_create(connection *db, const char *run_name);

/* Fills db->tombstones. Call it before a snapshot is taken, as they go once they are applied. */
[[nodiscard]] bool tombstones_load(connection *db);

/* Deletes the listed runs from the database. */
[[nodiscard]] bool tombstones_apply(connection *db, const char *revisions);

void tombstones_remove(const char *store_path, const char *revisions);
