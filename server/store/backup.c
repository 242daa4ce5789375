/* Copies the store's pages to a new file, checks it, and then gives it its name. */
#include "server/store/backup.h"

#include "server/store/folder.h"
#include "server/store/schema.h"
#include "server/store/tombstones.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr int PAGES_PER_STEP = 1024;
static constexpr off_t APPLICATION_ID_OFFSET = 68; /* in SQLite's file header */

typedef struct backup {
    const char *path;
    char partial_path[PATH_MAX];
    bool copied;
} backup;

static bool refuse_target(context *ctx, const char *path, int error_number)
{
    return problem_set(&ctx->problem, PROBLEM_STORAGE_FAILED, "Cannot write %s: %s.", path,
                       strerror(error_number));
}

static bool is_store_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    uint32_t application = 0;
    bool read =
        file >= 0 && pread(file, &application, sizeof application, APPLICATION_ID_OFFSET) > 0;
    if (file >= 0)
        close(file);
    return read && be32toh(application) == APPLICATION_ID;
}

/* A file with a log beside it is in use, and SQLite would replay that log into the new one. */
static bool may_replace(context *ctx, const char *path, const struct stat *original)
{
    char log_path[PATH_MAX];
    snprintf(log_path, sizeof log_path, "%s-wal", path);
    struct stat found;
    bool exists = lstat(path, &found) == 0;
    if (access(log_path, F_OK) == 0 ||
        (exists && found.st_dev == original->st_dev && found.st_ino == original->st_ino))
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "%s is a store in use. Give the backup another name.", path);
    return !exists || (S_ISREG(found.st_mode) && (found.st_size == 0 || is_store_file(path))) ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "%s exists, and is not an earlier backup. Name a new file.", path);
}

/* The source stays in one transaction, or each write to it would start the copy again. */
static bool copy_pages(connection *source, connection *copy, const char *path)
{
    sqlite3_backup *pages = sqlite3_backup_init(copy->handle, "main", source->handle, "main");
    int code = pages ? SQLITE_OK : sqlite3_errcode(copy->handle);
    while (code == SQLITE_OK && context_continues(copy->ctx))
        code = sqlite3_backup_step(pages, PAGES_PER_STEP);
    sqlite3_backup_finish(pages);
    if (code == SQLITE_FULL)
        return refuse_target(copy->ctx, path, ENOSPC);
    return sql_check(source, code) && code == SQLITE_DONE;
}

static bool copy_snapshot(connection *source, void *argument)
{
    backup *job = argument;
    connection copy;
    job->copied = sql_open(&copy, source->ctx, job->partial_path) &&
                  sql_script(&copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL") &&
                  copy_pages(source, &copy, job->path);
    sql_close(&copy);
    if (!job->copied)
        return false;

    bool done = sql_open(&copy, source->ctx, job->partial_path);
    copy.path = source->path; /* whose damage it would have */
    done = done && schema_is_sound(&copy) &&
           (!source->tombstones ||
            (tombstones_apply(&copy, source->tombstones) &&
             (sql_empty_log(&copy) || refuse_target(source->ctx, job->path, ENOSPC))));
    sql_close(&copy);
    return done;
}

static bool refuse_absent_store(context *ctx, const char *path)
{
    return problem_set(&ctx->problem, PROBLEM_STORAGE_FAILED,
                       "There are no stored runs in %s. Give the server's --data-dir.",
                       path ? path : "the state folder");
}

bool store_back_up(context *ctx, run_store *store, const char *path)
{
    const char *source = store_file_path(store);
    struct stat original;
    if (!source || stat(source, &original) != 0)
        return !source || errno == ENOENT ? refuse_absent_store(ctx, source)
                                          : storage_error(ctx, source, errno);
    if (!may_replace(ctx, path, &original))
        return false;

    backup job = {.path = path};
    /* SQLite would take a relative file:x for a URI. */
    snprintf(job.partial_path, sizeof job.partial_path, "%s%s.partial-XXXXXX",
             path[0] == '/' ? "" : "./", path);
    int file = mkostemp(job.partial_path, O_CLOEXEC);
    if (file < 0)
        return refuse_target(ctx, path, errno);
    close(file);
    bool done = store_read(ctx, store, copy_snapshot, &job) &&
                (job.copied || refuse_absent_store(ctx, source)) &&
                (folder_rename(job.partial_path, path) || refuse_target(ctx, path, errno));
    if (!done)
        unlink(job.partial_path);
    return done;
}
