/* Clears away deleted runs, and hands their space back to the file system. */
#pragma once

#include "server/store/sql.h"

/* Outside a transaction. It reports no failure: what it leaves, the next sweep takes. */
void sweep(connection *db);
