/* Reads and writes the rows of the `runs` table. */
#include "server/store/run.h"

#include "api/batches/manifest.h"
#include "server/store/tombstones.h"

#include <stdio.h>
#include <string.h>

bool run_damaged(context *ctx, const run *whole)
{
    return problem_set(&ctx->problem, PROBLEM_STORAGE_FAILED,
                       "Run \"%s\" is damaged on disk, and was left as it is. Restore the store "
                       "from a backup, or delete the run and send it again.",
                       whole->name);
}

static uint32_t run_checksum(const run *whole)
{
    const uint64_t totals[] = {whole->batches, whole->rows, whole->cases, whole->bytes,
                               whole->batch_checksums};
    return checksum_text(checksum_text(checksum(totals, sizeof totals), whole->name),
                         whole->options);
}

bool run_find(connection *db, run *wanted)
{
    sqlite3_stmt *row =
        sql_query(db,
                  "SELECT id, revision, batches, rows, cases, bytes, seals, options, "
                  "crc FROM runs WHERE name = ? AND NOT " HAS_TOMBSTONE,
                  VALUES(TEXT(wanted->name), TEXT(db->tombstones)));
    if (!sql_step(db, row))
        return !db->failed;
    wanted->id = sqlite3_column_int64(row, 0);
    snprintf(wanted->revision, sizeof wanted->revision, "%s", sql_text(row, 1));
    wanted->batches = (uint64_t)sqlite3_column_int64(row, 2);
    wanted->rows = (uint64_t)sqlite3_column_int64(row, 3);
    wanted->cases = (uint64_t)sqlite3_column_int64(row, 4);
    wanted->bytes = (uint64_t)sqlite3_column_int64(row, 5);
    wanted->batch_checksums = (uint64_t)sqlite3_column_int64(row, 6);
    const char *options_text = sql_text(row, 7);
    wanted->options = context_string(db->ctx, options_text, strlen(options_text));
    if (!wanted->options)
        return false;
    bool intact = sqlite3_column_int64(row, 8) == run_checksum(wanted) &&
                  strspn(wanted->revision, "0123456789abcdef") == ID_LENGTH;
    return intact || run_damaged(db->ctx, wanted);
}

bool run_find_revision(connection *db, run *wanted)
{
    sqlite3_stmt *row =
        sql_query(db, "SELECT id, revision FROM runs WHERE name = ? AND NOT " HAS_TOMBSTONE,
                  VALUES(TEXT(wanted->name), TEXT(db->tombstones)));
    if (sql_step(db, row)) {
        wanted->id = sqlite3_column_int64(row, 0);
        snprintf(wanted->revision, sizeof wanted->revision, "%s", sql_text(row, 1));
    }
    return !db->failed;
}

/* No UTF-8 holds the byte FF, so all names with the prefix sort before it and that byte. */
sqlite3_stmt *runs_after(connection *db, const char *name, const char *prefix)
{
    return sql_query(
        db,
        "SELECT name AS run, batches AS batches, rows AS rows, bytes AS bytes, "
        "strftime(?1, created, 'unixepoch') AS created, "
        "strftime(?1, updated, 'unixepoch') AS updated, options FROM runs "
        "WHERE name >= max(?2, ?3) AND name <> ?2 AND name < ?3 || x'FF' AND NOT " HAS_TOMBSTONE
        " ORDER BY name",
        VALUES(TEXT("%Y-%m-%dT%H:%M:%SZ"), TEXT(name), TEXT(prefix), TEXT(db->tombstones)));
}

sqlite3_stmt *runs_with_keep(connection *db)
{
    return sql_query(db, "SELECT name FROM runs WHERE name NOT NULL AND instr(options, ?)",
                     VALUES(TEXT("\"keep\":")));
}

bool run_create(connection *db, run *added)
{
    sql_run(db, "INSERT INTO runs VALUES (NULL, ?, '', strftime('%s'), 0, 0, 0, 0, 0, 0, '', 0)",
            VALUES(TEXT(added->name)));
    added->id = sqlite3_last_insert_rowid(db->handle);
    return !db->failed;
}

bool run_update(connection *db, const run *changed)
{
    return sql_run(db,
                   "UPDATE runs SET revision = lower(hex(randomblob(16))), "
                   "updated = strftime('%s'), batches = ?, rows = ?, cases = ?, bytes = ?, "
                   "seals = ?, options = ?, crc = ? WHERE id = ?",
                   VALUES(INTEGER(changed->batches), INTEGER(changed->rows),
                          INTEGER(changed->cases), INTEGER(changed->bytes),
                          INTEGER(changed->batch_checksums), TEXT(changed->options),
                          INTEGER(run_checksum(changed)), INTEGER(changed->id)));
}

void run_free(context *ctx, run *found)
{
    context_free(ctx, found->options);
    found->options = nullptr;
}
