/* Clears away deleted runs, and hands their space back to the file system. */
#pragma once

#include "server/store/sql.h"

/* Outside a transaction. False if a reader or the disk made it leave some for the next sweep. */
[[nodiscard]] bool sweep(connection *db);
