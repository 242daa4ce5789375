/* Reads and writes the `batches` table, and each batch's parts. */
#include "server/store/batch.h"

#include "server/store/blocks.h"

bool batch_find(connection *db, const run *whole, stored_batch *wanted)
{
    wanted->id = sql_integer(db, "SELECT id FROM batches WHERE run = ? AND name = ?",
                             VALUES(INTEGER(whole->id), TEXT(wanted->name)));
    return !db->failed;
}

bool batch_find_any(connection *db, const run *whole, stored_batch *found)
{
    found->id =
        sql_integer(db, "SELECT id FROM batches WHERE run = ? LIMIT 1", VALUES(INTEGER(whole->id)));
    return !db->failed;
}

sqlite3_stmt *batches_in_order(connection *db, const run *whole)
{
    /* Reading leaves a store in format 1, whose batches have only their run's time. */
    return sql_query(
        db,
        sql_integer(db, "PRAGMA user_version", nullptr) == 1
            ? "SELECT id, name, (SELECT 1000 * updated FROM runs WHERE id = ?1) FROM batches "
              "WHERE run = ?1 ORDER BY length(name), name"
            : "SELECT id, name, time FROM batches WHERE run = ? ORDER BY length(name), name",
        VALUES(INTEGER(whole->id)));
}

bool batch_next(connection *db, sqlite3_stmt *query, stored_batch *next)
{
    if (!sql_step(db, query))
        return false;
    *next = (stored_batch){.id = sqlite3_column_int64(query, 0),
                           .name = sql_text(query, 1),
                           .time = sqlite3_column_int64(query, 2)};
    return true;
}

bool batch_read_manifest(connection *db, const run *whole, stored_batch *batch)
{
    manifest *read = &batch->manifest;
    *read = (manifest){.length = blocks_length(db, batch->id, MANIFEST_PART)};
    if (db->failed || !(read->bytes = context_allocate(db->ctx, read->length, 1)))
        return false;
    manifest_status status = blocks_read(db, batch->id, MANIFEST_PART, read->bytes, read->length)
                                 ? manifest_decode(db->ctx, read)
                                 : MANIFEST_DAMAGED;
    if (status == MANIFEST_DAMAGED && !db->failed)
        return run_damaged(db->ctx, whole);
    return status == MANIFEST_OK;
}

bool batch_read_column(connection *db, const run *whole, const stored_batch *batch, role which,
                       void *cells)
{
    size_t bytes = manifest_column_bytes(&batch->manifest, which);
    if (blocks_read(db, batch->id, part_of(which), cells, bytes) &&
        checksum(cells, bytes) == batch->manifest.columns[which].crc)
        return true;
    return !db->failed &&
           problem_set(&db->ctx->problem, PROBLEM_STORAGE_FAILED,
                       "Batch \"%s\" of run \"%s\" is damaged on disk, and was left as it is. "
                       "PUT the batch again, or restore the store from a backup.",
                       batch->name, whole->name);
}

bool batch_write(connection *db, const run *whole, const stored_batch *place, bool retimed,
                 const manifest *described, const table *rows)
{
    int64_t id = place->id;
    if (id) {
        sql_run(db, "DELETE FROM blocks WHERE batch = ?", VALUES(INTEGER(id)));
        if (retimed)
            sql_run(db, "UPDATE batches SET time = ? WHERE id = ?",
                    VALUES(INTEGER(place->time), INTEGER(id)));
    } else {
        sql_run(db, "INSERT INTO batches (run, name, time) VALUES (?, ?, ?)",
                VALUES(INTEGER(whole->id), TEXT(place->name), INTEGER(place->time)));
        id = sqlite3_last_insert_rowid(db->handle);
    }
    blocks_write(db, id, MANIFEST_PART, described->bytes, described->length);
    for (role which = 0; which < ROLE_COUNT; which++)
        blocks_write(db, id, part_of(which), rows->columns[which].cells,
                     manifest_column_bytes(described, which));
    return !db->failed;
}

uint32_t batch_checksum(const char *name, const manifest *described)
{
    return checksum_text(checksum(&described->header.crc, sizeof described->header.crc), name);
}
