/* Cuts parts into blobs, and joins them again. */
#include "server/store/blocks.h"

/* SQLite takes no blob past 1 GB, and copies each into memory that no budget counts. */
static constexpr size_t BLOCK_BYTES = 1 << 20;

sql_value part_of(role which)
{
    return which < FORMAT_1_ROLES ? INTEGER(1 + which) : TEXT(roles[which].name);
}

void blocks_write(connection *db, int64_t batch, sql_value part, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length && !db->failed; done += BLOCK_BYTES) {
        size_t size = length - done < BLOCK_BYTES ? length - done : BLOCK_BYTES;
        sql_run(
            db, "INSERT INTO blocks (batch, part, position, data) VALUES (?, ?, ?, ?)",
            VALUES(INTEGER(batch), part, INTEGER(done), BLOB((const char *)bytes + done, size)));
    }
}

size_t blocks_length(connection *db, int64_t batch, sql_value part)
{
    return (size_t)sql_integer(db,
                               "SELECT sum(length(data)) FROM blocks WHERE batch = ? AND part = ?",
                               VALUES(INTEGER(batch), part));
}

/* The blob's size. It is read only if that is at most `room`. */
static size_t read_blob(connection *db, int64_t block, char *into, size_t room)
{
    sqlite3_blob *blob;
    if (!sql_check(db, sqlite3_blob_open(db->handle, "main", "blocks", "data", block, 0, &blob)))
        return 0;
    int size = sqlite3_blob_bytes(blob);
    if ((size_t)size <= room)
        sql_check(db, sqlite3_blob_read(blob, into, size, 0));
    sqlite3_blob_close(blob);
    return (size_t)size;
}

bool blocks_read(connection *db, int64_t batch, sql_value part, void *bytes, size_t length)
{
    sqlite3_stmt *blocks =
        sql_query(db, "SELECT id FROM blocks WHERE batch = ? AND part = ? ORDER BY position",
                  VALUES(INTEGER(batch), part));
    size_t done = 0;
    while (done <= length && sql_step(db, blocks))
        done += read_blob(db, sqlite3_column_int64(blocks, 0), (char *)bytes + done, length - done);
    return !db->failed && done == length;
}
