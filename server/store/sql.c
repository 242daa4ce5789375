/* Prepared statements, and SQLite's errors as problems. */
#include "server/store/sql.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

/* How long another process that is writing is waited for. */
static constexpr int BUSY_MILLISECONDS = 5000;

static constexpr int MAX_GROWTH_BYTES = 1 << 20;

bool storage_error(context *ctx, const char *path, int error_number)
{
    if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG)
        return problem_set(&ctx->problem, PROBLEM_STORAGE_FULL,
                           "The disk that holds %s is full, and nothing was changed. Delete a run "
                           "or free some space, then try again.",
                           path);
    char reason[128];
    return problem_set(&ctx->problem, PROBLEM_STORAGE_FAILED,
                       "Runs cannot be kept in %s: %s. Give --data-dir a folder that the server "
                       "can read and write.",
                       path, strerror_r(error_number, reason, sizeof reason));
}

bool storage_damaged(const connection *db)
{
    return problem_set(&db->ctx->problem, PROBLEM_STORAGE_FAILED,
                       "%s is damaged, or is not a store of runs, and was left as it is. Restore "
                       "it from a backup, or move it away to start afresh.",
                       db->path);
}

static void explain(connection *db, int code)
{
    int error_number = errno; /* sqlite3_system_errno misses a failed commit */
    switch (code) {
    case SQLITE_NOMEM:
        problem_out_of_memory(&db->ctx->problem);
        break;
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
        problem_set(&db->ctx->problem, PROBLEM_OVERLOADED,
                    "Another process has locked %s. Try again shortly.", db->path);
        break;
    case SQLITE_FULL:
        storage_error(db->ctx, db->path, ENOSPC);
        break;
    case SQLITE_PERM:
    case SQLITE_READONLY:
        storage_error(db->ctx, db->path, EACCES);
        break;
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        storage_error(db->ctx, db->path, error_number ? error_number : EIO);
        break;
    default: /* our statements are fixed, so the fault is in the file */
        db->corrupt = true;
        storage_damaged(db);
    }
}

bool sql_check(connection *db, int code)
{
    if (!db->failed && code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
        db->failed = true;
        explain(db, code);
    }
    return !db->failed;
}

/* Counting its memory would take one lock, which all connections share, for each allocation. */
static void configure_sqlite()
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

void sql_start()
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_sqlite);
}

bool sql_open(connection *db, context *ctx, const char *path)
{
    *db = (connection){.path = path, .ctx = ctx};
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    return sql_check(db, sqlite3_open_v2(path, &db->handle, flags, nullptr)) &&
           sql_check(db, sqlite3_busy_timeout(db->handle, BUSY_MILLISECONDS)) &&
           sql_script(db, "PRAGMA temp_store = MEMORY"); /* no other folder need be writable */
}

static sqlite3_stmt *prepare(connection *db, const char *text)
{
    size_t slot = 0;
    while (db->prepared[slot].statement && db->prepared[slot].text != text)
        slot++;
    assert(slot + 1 < SQL_MAX_STATEMENTS);
    sqlite3_stmt **statement = &db->prepared[slot].statement;
    db->prepared[slot].text = text;
    if (*statement)
        sqlite3_reset(*statement);
    else
        sql_check(db, sqlite3_prepare_v2(db->handle, text, -1, statement, nullptr));
    return *statement;
}

static int bind_value(sqlite3_stmt *query, int place, const sql_value *value)
{
    if (value->type == SQLITE_INTEGER)
        return sqlite3_bind_int64(query, place, value->number);
    if (value->type == SQLITE_TEXT)
        return sqlite3_bind_text(query, place, value->bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob(query, place, value->bytes, (int)value->number, SQLITE_STATIC);
}

sqlite3_stmt *sql_query(connection *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *query = db->failed ? nullptr : prepare(db, text);
    for (int i = 0; query && values && values[i].type; i++)
        sql_check(db, bind_value(query, i + 1, &values[i]));
    return query;
}

bool sql_step(connection *db, sqlite3_stmt *query)
{
    if (db->failed)
        return false;
    int code = sqlite3_step(query);
    return sql_check(db, code) && code == SQLITE_ROW;
}

bool sql_run(connection *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *query = sql_query(db, text, values);
    while (sql_step(db, query))
        continue;
    return !db->failed;
}

int64_t sql_integer(connection *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *query = sql_query(db, text, values);
    int64_t value = sql_step(db, query) ? sqlite3_column_int64(query, 0) : 0;
    sql_check(db, sqlite3_reset(query));
    return value;
}

const char *sql_text(sqlite3_stmt *query, int column)
{
    const unsigned char *text = sqlite3_column_text(query, column);
    return text ? (const char *)text : "";
}

bool sql_script(connection *db, const char *text)
{
    return !db->failed && sql_check(db, sqlite3_exec(db->handle, text, nullptr, nullptr, nullptr));
}

bool sql_finish(connection *db, bool keep)
{
    /* A query that was not stepped to its end would hold its snapshot open. */
    for (size_t slot = 0; db->prepared[slot].statement; slot++)
        sqlite3_reset(db->prepared[slot].statement);
    if (keep && sql_run(db, "COMMIT", nullptr))
        return true;
    if (db->handle && !sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", nullptr, nullptr, nullptr);
    return false;
}

/* SQLite compiles this pragma anew each time. */
int64_t sql_page_bytes(connection *db)
{
    if (db->page_bytes == 0)
        db->page_bytes = sql_integer(db, "PRAGMA page_size", nullptr);
    return db->page_bytes;
}

bool sql_allocate_file(connection *db, uint64_t spare_bytes)
{
    int64_t page = sql_page_bytes(db);
    sqlite3_int64 size = page * sql_integer(db, "PRAGMA page_count", nullptr);
    if (db->failed)
        return false;
    /* Growing the file takes time, so it grows by up to an eighth at once. SQLite ignores the hint
     * without a chunk size, and with one it would not shrink the file fully. */
    int chunk = (int)page;
    while (chunk < MAX_GROWTH_BYTES && chunk <= size / 16 && 2 * (uint64_t)chunk <= spare_bytes)
        chunk *= 2;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_CHUNK_SIZE, &chunk);
    int code = sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_SIZE_HINT, &size);
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){});
    return sql_check(db, code == SQLITE_OK ? SQLITE_OK : SQLITE_FULL);
}

bool sql_empty_log(connection *db)
{
    sqlite3_busy_timeout(db->handle, 0);
    int code =
        sqlite3_wal_checkpoint_v2(db->handle, "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    sqlite3_busy_timeout(db->handle, BUSY_MILLISECONDS);
    return code == SQLITE_OK;
}

void sql_close(connection *db)
{
    for (size_t slot = 0; db->prepared[slot].statement; slot++)
        sqlite3_finalize(db->prepared[slot].statement);
    sqlite3_close(db->handle);
    sqlite3_free(db->tombstones);
    *db = (connection){.path = db->path, .ctx = db->ctx};
}
