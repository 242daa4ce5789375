/* The store's connections: one that writes, and one for each read. Of its locks, `admitting` is
 * taken first, then places among the readers, then `writing`. */
#include "server/store/database.h"

#include "server/store/folder.h"
#include "server/store/schema.h"
#include "server/store/sweep.h"
#include "server/store/tombstones.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each time the log grows by this much, new readers wait until it can be emptied. */
static constexpr uint64_t LOG_GROWTH_BYTES = 256 << 20;

/* A file of this size is given up when deleting a run needs the room. */
static constexpr size_t RESERVE_BYTES = 256 << 10;

/* The pages that a write changes beside those of its values. */
static constexpr uint64_t WRITE_OVERHEAD_BYTES = 128 << 10;

struct run_store {
    char *folder, *path, *log_path, *reserve_path; /* NULL if no folder is known */
    uint64_t max_bytes;
    atomic_bool suspect; /* a reader met damage, so the file is checked before the next write */
    atomic_bool may_have_tombstones;
    _Atomic uint64_t log_limit;
    pthread_mutex_t admitting;
    sem_t reader_places;

    pthread_mutex_t writing; /* guards all below */
    connection writer;       /* open only on a file that was found sound */
    bool swept, has_reserve;
};

static char *joined(const char *first, const char *second)
{
    char *text;
    return asprintf(&text, "%s%s", first, second) < 0 ? nullptr : text;
}

run_store *run_store_open(const char *folder, uint64_t max_bytes)
{
    sql_start();
    run_store *store = malloc(sizeof *store);
    if (!store)
        return nullptr;
    *store = (run_store){.max_bytes = max_bytes,
                         .may_have_tombstones = true,
                         .log_limit = LOG_GROWTH_BYTES,
                         .admitting = PTHREAD_MUTEX_INITIALIZER,
                         .writing = PTHREAD_MUTEX_INITIALIZER};
    sem_init(&store->reader_places, 0, MAX_READERS);
    const char *base, *below;
    if (!folder_choose(folder, &base, &below))
        return store;
    if ((store->folder = joined(base, below)) &&
        (store->path = joined(store->folder, "/" STORE_FILE)) &&
        (store->log_path = joined(store->path, "-wal")) &&
        (store->reserve_path = joined(store->path, "-reserve")))
        return store;
    run_store_close(store);
    return nullptr;
}

const char *store_file_path(const run_store *store)
{
    return store->path;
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
    pthread_mutex_destroy(&store->admitting);
    pthread_mutex_destroy(&store->writing);
    sem_destroy(&store->reader_places);
    free(store->folder);
    free(store->path);
    free(store->log_path);
    free(store->reserve_path);
    free(store);
}

static bool disk_was_full(const context *ctx)
{
    return ctx->problem.kind == PROBLEM_STORAGE_FULL;
}

/* ---- Reading -------------------------------------------------------------------------------- */

static void take_places(run_store *store, unsigned count)
{
    pthread_mutex_lock(&store->admitting);
    while (count > 0)
        count -= sem_wait(&store->reader_places) == 0; /* unless interrupted */
    pthread_mutex_unlock(&store->admitting);
}

static void leave_places(run_store *store, unsigned count)
{
    while (count-- > 0)
        sem_post(&store->reader_places);
}

/* Readers that always overlap would let the log grow for ever. One in another process still can,
 * so the limit moves on, or each read would wait for the one before. */
static void limit_log(run_store *store)
{
    if (log_bytes(store) <= store->log_limit)
        return;
    take_places(store, MAX_READERS);
    pthread_mutex_lock(&store->writing);
    if (store->writer.handle && !store->suspect)
        sql_empty_log(&store->writer);
    store->log_limit = log_bytes(store) + LOG_GROWTH_BYTES;
    pthread_mutex_unlock(&store->writing);
    leave_places(store, MAX_READERS);
}

/* Sharing the file takes an index of the log on the disk. A reader that is `alone` needs none. */
static bool read_snapshot(context *ctx, run_store *store, bool alone, transaction *work,
                          void *argument)
{
    connection db;
    int format;
    /* A reader sees most pages once, and no budget counts its cache. */
    bool done = sql_open(&db, ctx, store->path) &&
                (!alone || sql_script(&db, "PRAGMA locking_mode = EXCLUSIVE")) &&
                (!store->may_have_tombstones || tombstones_load(&db)) &&
                sql_run(&db, "BEGIN", nullptr) && schema_read_format(&db, &format) &&
                sql_script(&db, "PRAGMA cache_size = 32") && (format == 0 || work(&db, argument)) &&
                !db.failed;
    if (db.corrupt)
        store->suspect = true;
    close_untouched(store, &db);
    return done;
}

static bool read_alone(context *ctx, run_store *store, transaction *work, void *argument)
{
    take_places(store, MAX_READERS);
    pthread_mutex_lock(&store->writing);
    bool done = read_snapshot(ctx, store, !store->writer.handle, work, argument);
    pthread_mutex_unlock(&store->writing);
    leave_places(store, MAX_READERS);
    return done;
}

/* A read, and whether it got as far as its work. */
typedef struct attempt {
    transaction *work;
    void *argument;
    bool begun;
} attempt;

static bool begin_work(connection *db, void *argument)
{
    attempt *first = argument;
    first->begun = true;
    return first->work(db, first->argument);
}

bool store_read(context *ctx, run_store *store, transaction *work, void *argument)
{
    if (is_absent(store))
        return true;
    limit_log(store);
    attempt first = {work, argument, false};
    take_places(store, 1);
    bool done = read_snapshot(ctx, store, false, begin_work, &first);
    leave_places(store, 1);
    return done || (!first.begun && disk_was_full(ctx) && read_alone(ctx, store, work, argument));
}

/* ---- Writing -------------------------------------------------------------------------------- */

static bool open_writer(context *ctx, run_store *store)
{
    if (!store->path)
        return problem_set(&ctx->problem, PROBLEM_STORAGE_FAILED,
                           "There is nowhere to keep runs, as neither XDG_STATE_HOME nor HOME is "
                           "set. Start the server with --data-dir.");
    if (is_absent(store) && !folder_create_file(store->path))
        return storage_error(ctx, store->path, errno);

    connection *db = &store->writer;
    store->swept = store->has_reserve = false; /* a crash may have cut a sweep short */
    int format;
    /* Zeroing freed pages would need as much free disk as the run that is deleted. A write into a
     * broken tree could destroy runs that are still whole. A restored copy may have no log. */
    if (sql_open(db, ctx, store->path) && schema_read_format(db, &format) &&
        sql_script(db, "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;"
                       "PRAGMA journal_size_limit = 16777216") &&
        (format == 0 ? schema_create(db)
                     : schema_is_sound(db) && sql_script(db, "PRAGMA journal_mode = WAL")))
        return true;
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

static bool apply_tombstones(run_store *store)
{
    connection *db = &store->writer;
    int format;
    if (!tombstones_load(db))
        return false;
    if (db->tombstones) {
        if (!schema_read_format(db, &format) || !tombstones_apply(db, db->tombstones))
            return false;
        tombstones_remove(store->path, db->tombstones);
        store->swept = false;
    }
    store->may_have_tombstones = false;
    return true;
}

static bool ready_writer(context *ctx, run_store *store)
{
    connection *db = &store->writer;
    if (db->handle && (atomic_exchange(&store->suspect, false) || db->corrupt || has_moved(db)))
        close_untouched(store, db);
    db->ctx = ctx;
    db->failed = false;
    return (db->handle || open_writer(ctx, store)) &&
           (!store->may_have_tombstones || apply_tombstones(store));
}

static void give_up_reserve(run_store *store)
{
    unlink(store->reserve_path);
    store->has_reserve = false;
}

/* Finishes what deletions have left, and then takes the reserve. Sets errno on failure. */
static bool tidy(run_store *store)
{
    if (!store->swept) {
        if (folder_free_bytes(store->folder) < RESERVE_BYTES)
            give_up_reserve(store);
        store->swept = sweep(&store->writer);
    }
    if (!store->has_reserve)
        store->has_reserve = folder_allocate_file(store->reserve_path, RESERVE_BYTES);
    return store->has_reserve;
}

/* New bytes stand twice for a while: in the log, and in the file. */
static bool disk_takes(const run_store *store, uint64_t bytes)
{
    return folder_free_bytes(store->folder) >= 2 * bytes + WRITE_OVERHEAD_BYTES;
}

static bool make_room(context *ctx, run_store *store, uint64_t bytes)
{
    if (!tidy(store))
        return storage_error(ctx, store->path, errno);
    if (disk_takes(store, bytes + log_bytes(store))) /* with plenty to spare, the log can stay */
        return true;
    sql_empty_log(&store->writer);
    return disk_takes(store, bytes) || storage_error(ctx, store->path, ENOSPC);
}

static bool begin(connection *db, int *format)
{
    return sql_run(db, "BEGIN IMMEDIATE", nullptr) && schema_read_format(db, format);
}

/* A client that gave up waiting may since have sent a newer batch, which this would undo. */
static bool finish(run_store *store, bool keep)
{
    connection *db = &store->writer;
    bool done = sql_finish(db, keep && context_continues(db->ctx));
    if (db->corrupt)
        close_untouched(store, db);
    return done;
}

/* Opening a connection would take longer than storing a small batch. */
bool store_glance(context *ctx, run_store *store, transaction *work, void *argument)
{
    connection *db = &store->writer;
    if (pthread_mutex_trylock(&store->writing) != 0)
        return store_read(ctx, store, work, argument);
    const bool is_open = db->handle && !is_absent(store);
    const bool done = is_open && ready_writer(ctx, store) &&
                      finish(store, sql_run(db, "BEGIN", nullptr) && work(db, argument));
    pthread_mutex_unlock(&store->writing);
    return is_open ? done : store_read(ctx, store, work, argument);
}

bool store_write(context *ctx, run_store *store, uint64_t bytes, transaction *work, void *argument)
{
    connection *db = &store->writer;
    int format;
    pthread_mutex_lock(&store->writing);
    /* With the file allocated, a disk that fills later cannot keep the log from being emptied. */
    bool done =
        ready_writer(ctx, store) && make_room(ctx, store, bytes) &&
        finish(store, begin(db, &format) && schema_upgrade(db, format) && work(db, argument) &&
                          sql_allocate_file(db, folder_free_bytes(store->folder) / 1024));
    pthread_mutex_unlock(&store->writing);
    return done;
}

bool store_within_quota(const run_store *store, connection *db, uint64_t added, uint64_t removed)
{
    if (added <= removed) /* so a repeated PUT succeeds even in a full store */
        return true;
    int64_t pages = sql_integer(db, "PRAGMA page_count", nullptr) -
                    sql_integer(db, "PRAGMA freelist_count", nullptr);
    uint64_t used = (uint64_t)(pages * sql_page_bytes(db));
    return !db->failed &&
           (used + added - removed <= store->max_bytes ||
            problem_set(&db->ctx->problem, PROBLEM_STORAGE_FULL,
                        "The stored runs take %" PRIu64 " bytes, and this batch's %" PRIu64
                        " would pass the quota of %" PRIu64 ". Nothing was changed. Delete a run, "
                        "or raise --max-storage-bytes.",
                        used, added, store->max_bytes));
}

/* ---- Deleting ------------------------------------------------------------------------------- */

static bool try_removal(context *ctx, run_store *store, transaction *work, void *argument)
{
    connection *db = &store->writer;
    int format;
    return ready_writer(ctx, store) &&
           finish(store, begin(db, &format) && schema_upgrade(db, format) && work(db, argument));
}

bool store_remove(context *ctx, run_store *store, transaction *work, void *argument)
{
    if (is_absent(store))
        return true;
    pthread_mutex_lock(&store->writing);
    bool done = try_removal(ctx, store, work, argument);
    if (!done && disk_was_full(ctx)) {
        give_up_reserve(store);
        done = try_removal(ctx, store, work, argument);
    }
    if (done) {
        store->swept = false;
        tidy(store);
    }
    pthread_mutex_unlock(&store->writing);
    return done;
}

typedef struct deletion {
    run_store *store;
    const char *name;
    transaction *allows;
    void *argument;
} deletion;

/* It does not upgrade the format, which would take room. */
static bool take_name_away(context *ctx, const deletion *job)
{
    connection *db = &job->store->writer;
    int format;
    return ready_writer(ctx, job->store) &&
           finish(job->store, begin(db, &format) && job->allows(db, job->argument) &&
                                  sql_run(db, "UPDATE runs SET name = NULL WHERE name = ?",
                                          VALUES(TEXT(job->name))));
}

static bool leave_tombstone(connection *db, void *argument)
{
    const deletion *job = argument;
    job->store->may_have_tombstones = true;
    return job->allows(db, job->argument) && tombstone_create(db, job->name);
}

bool store_delete_run(context *ctx, run_store *store, const char *name, transaction *allows,
                      void *argument)
{
    if (is_absent(store))
        return true;
    deletion job = {store, name, allows, argument};
    pthread_mutex_lock(&store->writing);
    bool done = take_name_away(ctx, &job);
    if (!done && disk_was_full(ctx)) {
        give_up_reserve(store);
        done = take_name_away(ctx, &job);
    }
    bool needs_tombstone = !done && disk_was_full(ctx);
    bool has_index = store->writer.handle;
    if (done) {
        store->swept = false;
        tidy(store);
    } else if (needs_tombstone && has_index) {
        done = read_snapshot(ctx, store, false, leave_tombstone, &job);
    }
    pthread_mutex_unlock(&store->writing);
    return needs_tombstone && !has_index ? read_alone(ctx, store, leave_tombstone, &job) : done;
}
