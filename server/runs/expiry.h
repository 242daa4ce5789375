/* Applies `keep` to runs that get no more batches, on a thread of its own. */
#pragma once

#include "server/resources/runtime.h"
#include "server/store/database.h"

typedef struct expiry expiry;

/* Looks at once, and then each minute. It writes only where a batch has expired. NULL on failure.
 */
[[nodiscard]] expiry *expiry_start(run_store *store, resources *shared, const limits *bounds);

/* NULL is allowed. */
void expiry_stop(expiry *self);
