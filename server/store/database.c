/* The store's file and its connections. docs/runs.md gives the format, which is a promise. */
#include "server/store/database.h"

#include "server/store/folder.h"
#include "server/store/sweep.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define APPLICATION_ID 1668641900 /* "cutl" */
#define FORMAT_VERSION 1
#define USE_LOG "PRAGMA journal_mode = WAL;" /* a restored copy may have lost it */
#define SPELLED(number) #number
#define PRAGMA(name, number) "PRAGMA " name " = " SPELLED(number) ";"

enum {
    BUSY_MILLISECONDS = 5000,
    /* Readers that always overlap would let the log grow for ever; past this, it waits for them. */
    MAX_LOG_BYTES = 256 << 20,
    /* Stays free on the disk, so that a run can still be deleted when all else is refused. */
    RESERVE_BYTES = 256 << 10
};

// clang-format off
static const char schema[] =
    "CREATE TABLE runs ("
        "id INTEGER PRIMARY KEY, name TEXT UNIQUE, revision TEXT NOT NULL, "
        "created INTEGER NOT NULL, updated INTEGER NOT NULL, "
        "batches INTEGER NOT NULL, rows INTEGER NOT NULL, cases INTEGER NOT NULL, "
        "bytes INTEGER NOT NULL, seals INTEGER NOT NULL, "
        "options TEXT NOT NULL, crc INTEGER NOT NULL);"
    "CREATE TABLE batches ("
        "id INTEGER PRIMARY KEY, run INTEGER NOT NULL, name TEXT NOT NULL, UNIQUE (run, name));"
    "CREATE TABLE blocks ("
        "id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, part INTEGER NOT NULL, "
        "position INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (batch, part, position));"
    "CREATE TABLE labels ("
        "run INTEGER NOT NULL, part INTEGER NOT NULL, label TEXT NOT NULL, "
        "batches INTEGER NOT NULL, PRIMARY KEY (run, part, label)) WITHOUT ROWID;"
    PRAGMA("application_id", APPLICATION_ID)
    PRAGMA("user_version", FORMAT_VERSION);
// clang-format on

struct run_store {
    char *folder, *path, *log_path; /* NULL if no folder is known */
    uint64_t max_bytes;
    atomic_bool suspect; /* a reader met damage, so the file is checked before the next write */
    sem_t reader_places;
    pthread_mutex_t writing;
    connection writer; /* under `writing`; open only on a file that was found sound */
};

static char *joined(const char *first, const char *second)
{
    char *text;
    return asprintf(&text, "%s%s", first, second) < 0 ? nullptr : text;
}

run_store *run_store_open(const char *folder, uint64_t max_bytes)
{
    run_store *store = malloc(sizeof *store);
    if (!store)
        return nullptr;
    *store = (run_store){.max_bytes = max_bytes, .writing = PTHREAD_MUTEX_INITIALIZER};
    sem_init(&store->reader_places, 0, MAX_READERS);
    const char *base, *below;
    if (!folder_choose(folder, &base, &below))
        return store;
    if ((store->folder = joined(base, below)) &&
        (store->path = joined(store->folder, "/runs.db")) &&
        (store->log_path = joined(store->path, "-wal")))
        return store;
    run_store_close(store);
    return nullptr;
}

static uint64_t log_bytes(const run_store *store)
{
    struct stat status;
    return store->log_path && stat(store->log_path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool is_absent(const run_store *store)
{
    struct stat status;
    return !store->path || (stat(store->path, &status) != 0 && errno == ENOENT);
}

static bool open_file(const run_store *store, context *ctx, connection *db)
{
    *db = (connection){.path = store->path, .ctx = ctx};
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    return sql_check(db, sqlite3_open_v2(store->path, &db->handle, flags, nullptr)) &&
           sql_check(db, sqlite3_busy_timeout(db->handle, BUSY_MILLISECONDS)) &&
           sql_script(db, "PRAGMA temp_store = MEMORY"); /* no other folder need be writable */
}

/* The last connection to close would move the log into the file, and so change it. */
static void close_untouched(const run_store *store, connection *db)
{
    if (db->handle && log_bytes(store) > 0)
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    sql_close(db);
}

void run_store_close(run_store *store)
{
    if (!store)
        return;
    if (store->suspect || store->writer.corrupt)
        close_untouched(store, &store->writer);
    else
        sql_close(&store->writer);
    pthread_mutex_destroy(&store->writing);
    sem_destroy(&store->reader_places);
    free(store->folder);
    free(store->path);
    free(store->log_path);
    free(store);
}

/* A file is blank from its creation until the schema is committed. */
static bool check_format(connection *db, bool *blank)
{
    int64_t application = sql_integer(db, "PRAGMA application_id", nullptr);
    int64_t version = sql_integer(db, "PRAGMA user_version", nullptr);
    *blank = !application && !version && !sql_integer(db, "PRAGMA schema_version", nullptr);
    if (db->failed)
        return false;
    if (application == APPLICATION_ID && version > FORMAT_VERSION)
        return problem_set(&db->ctx->problem, PROBLEM_STORAGE_FAILED,
                           "%s is in format %" PRId64 ", from a newer cutline; this one reads "
                           "format %d. It was left as it is. Upgrade, or choose another "
                           "--data-dir.",
                           db->path, version, FORMAT_VERSION);
    return *blank || (application == APPLICATION_ID && version == FORMAT_VERSION) ||
           storage_damaged(db);
}

bool store_read(context *ctx, run_store *store, transaction *work, void *argument)
{
    if (is_absent(store))
        return true;
    while (sem_wait(&store->reader_places) != 0) /* interrupted */
        continue;
    connection db;
    bool blank;
    /* A reader sees most pages once, and no budget counts its cache. */
    bool done = open_file(store, ctx, &db) && sql_run(&db, "BEGIN", nullptr) &&
                check_format(&db, &blank) && sql_script(&db, "PRAGMA cache_size = 32") &&
                (blank || work(&db, argument)) && !db.failed;
    if (db.corrupt)
        store->suspect = true;
    close_untouched(store, &db);
    sem_post(&store->reader_places);
    return done;
}

static bool create_tables(connection *db)
{
    bool blank; /* unless another process came first */
    return sql_script(db, "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;" USE_LOG
                          "BEGIN IMMEDIATE") &&
           sql_finish(db, check_format(db, &blank) && (!blank || sql_script(db, schema)));
}

/* A write into a broken tree or free list could destroy runs that are still whole. */
static bool is_sound(connection *db)
{
    return sql_integer(db, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", nullptr) ||
           (!db->failed && storage_damaged(db));
}

static bool open_writer(context *ctx, run_store *store)
{
    if (!store->path)
        return problem_set(&ctx->problem, PROBLEM_STORAGE_FAILED,
                           "There is nowhere to keep runs, as neither XDG_STATE_HOME nor HOME is "
                           "set. Start the server with --data-dir.");
    if (is_absent(store) && !folder_create_file(store->path))
        return storage_error(ctx, store->path, errno);

    connection *db = &store->writer;
    bool blank;
    /* Zeroing freed pages would need as much free disk as the run that is deleted. */
    if (open_file(store, ctx, db) && check_format(db, &blank) &&
        sql_script(db, "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;"
                       "PRAGMA journal_size_limit = 16777216") &&
        (blank ? create_tables(db) : is_sound(db) && sql_script(db, USE_LOG))) {
        sweep(db); /* a crash may have cut one short */
        return true;
    }
    close_untouched(store, db);
    return false;
}

/* A batch written to a file that has been removed would be acknowledged, and lost. */
static bool has_moved(connection *db)
{
    int moved = 0;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

static bool ready_writer(context *ctx, run_store *store)
{
    connection *db = &store->writer;
    if (db->handle && (atomic_exchange(&store->suspect, false) || db->corrupt || has_moved(db)))
        close_untouched(store, db);
    db->ctx = ctx;
    db->failed = false;
    return db->handle || open_writer(ctx, store);
}

/* New bytes stand twice for a while: in the log, then in the file, as all the log will. */
static bool disk_takes(const run_store *store, uint64_t bytes, uint64_t logged)
{
    return folder_free_bytes(store->folder) >= 2 * bytes + logged + RESERVE_BYTES;
}

static bool make_room(run_store *store, uint64_t bytes)
{
    uint64_t logged = log_bytes(store);
    if (logged <= MAX_LOG_BYTES && disk_takes(store, bytes, logged))
        return true;
    sql_empty_log(&store->writer);
    return disk_takes(store, bytes, log_bytes(store)) ||
           storage_error(store->writer.ctx, store->path, ENOSPC);
}

static bool commit(run_store *store, transaction *work, void *argument)
{
    connection *db = &store->writer;
    bool blank;
    /* A client that gave up waiting may since have sent a newer batch, which this would undo. */
    bool done =
        sql_finish(db, sql_run(db, "BEGIN IMMEDIATE", nullptr) && check_format(db, &blank) &&
                           work(db, argument) && context_continues(db->ctx));
    if (db->corrupt)
        close_untouched(store, db);
    return done;
}

bool store_write(context *ctx, run_store *store, uint64_t bytes, transaction *work, void *argument)
{
    pthread_mutex_lock(&store->writing);
    bool done =
        ready_writer(ctx, store) && make_room(store, bytes) && commit(store, work, argument);
    pthread_mutex_unlock(&store->writing);
    return done;
}

bool store_erase(context *ctx, run_store *store, transaction *work, void *argument)
{
    if (is_absent(store))
        return true;
    pthread_mutex_lock(&store->writing);
    bool done = ready_writer(ctx, store) && commit(store, work, argument);
    if (done)
        sweep(&store->writer);
    pthread_mutex_unlock(&store->writing);
    return done;
}

bool store_within_quota(const run_store *store, connection *db, uint64_t added, uint64_t removed)
{
    if (added <= removed) /* so a repeated PUT succeeds even in a full store */
        return true;
    int64_t pages = sql_integer(db, "PRAGMA page_count", nullptr) -
                    sql_integer(db, "PRAGMA freelist_count", nullptr);
    uint64_t used = (uint64_t)(pages * sql_integer(db, "PRAGMA page_size", nullptr));
    return !db->failed &&
           (used + added - removed <= store->max_bytes ||
            problem_set(&db->ctx->problem, PROBLEM_STORAGE_FULL,
                        "The stored runs take %" PRIu64 " bytes, and this batch's %" PRIu64
                        " would pass the quota of %" PRIu64 ". Nothing was changed. Delete a run, "
                        "or raise --max-storage-bytes.",
                        used, added, store->max_bytes));
}
