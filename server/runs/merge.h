/* A run's batches as one table. */
#pragma once

#include "api/table/table.h"
#include "server/store/run.h"

/* Fills the empty `merged` as if all rows had come in one body. Free it after a failure, too.
 * Sets `drop_missing` if a batch was read with missing=drop. `with_times` gives every row a time.
 */
[[nodiscard]] bool merge_run(connection *db, const run *whole, bool with_times, table *merged,
                             bool *drop_missing);
