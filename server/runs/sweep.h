/* Clears away deleted runs, and hands their space back to the file system. */
#ifndef SERVER_RUNS_SWEEP_H
#define SERVER_RUNS_SWEEP_H

#include "server/runs/sql.h"

/* Outside a transaction. It reports no failure: what it leaves, the next sweep takes. */
void sweep(connection *db);

#endif
