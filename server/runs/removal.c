#include "server/runs/removal.h"

#include "server/store/label_counts.h"

bool remove_batch(connection *db, run *whole, const stored_batch *batch, removed_amount *removed)
{
    manifest described = {};
    const bool done = batch_read_manifest(db, whole, batch, &described) &&
                      label_counts_replace(db, whole, &(manifest){}, &described, &(new_labels){}) &&
                      batch_erase(db, batch);
    if (done) {
        run_count_out(whole, batch->name, &described);
        removed->batches++;
        removed->rows += manifest_rows_sent(&described);
    }
    manifest_free(db->ctx, &described);
    return done;
}

bool remove_batches_before(connection *db, run *whole, instant end, int64_t spared,
                           removed_amount *removed)
{
    batch_list old = {};
    bool done = batches_before(db, whole, end, &old);
    for (size_t i = 0; done && i < old.count; i++) {
        const stored_batch *batch = &old.items[i];
        /* SQLite chose it by an index, which no checksum covers. */
        if (batch->times.to > end)
            done = run_damaged(db->ctx, whole);
        else if (batch->id != spared)
            done = remove_batch(db, whole, batch, removed);
    }
    batch_list_free(db->ctx, &old);
    return done;
}

instant expiry_at(instant now, duration keep)
{
    return keep.ms || keep.months ? instant_shift(now, keep, -1) : START_OF_TIME;
}
