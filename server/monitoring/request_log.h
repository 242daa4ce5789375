/* One JSON line for each request. A thread of its own writes them, so that a reader who stalls
 * loses lines and stops no request. */
#pragma once

#include "server/monitoring/outcome.h"

typedef struct request_log request_log;

/* NULL on failure. */
[[nodiscard]] request_log *request_log_open(int descriptor);

/* False if the line was dropped. */
bool request_log_add(request_log *log, const outcome *result);

/* Before exit: waits up to a second for what is left to be written. NULL is allowed. */
void request_log_close(request_log *log);
