/* Takes batches out of a run, in a write. The run stays, with its options, even if none is left. */
#pragma once

#include "server/store/batch.h"

typedef struct removed_amount {
    uint64_t batches, rows;
} removed_amount;

/* Each adds to `removed`, and changes the totals in `whole`, which the caller then writes. */
[[nodiscard]] bool remove_batch(connection *db, run *whole, const stored_batch *batch,
                                removed_amount *removed);

/* Those whose rows all lie before `end`, but for the one with the id `spared`, if any. */
[[nodiscard]] bool remove_batches_before(connection *db, run *whole, instant end, int64_t spared,
                                         removed_amount *removed);

/* What lies wholly before this has expired. With no `keep`, nothing does. */
instant expiry_at(instant now, duration keep);
