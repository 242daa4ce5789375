/* Makes, finds and removes the files named runs.db-deleted-REVISION. */
#include "server/store/tombstones.h"

#include "server/store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define INFIX "-deleted-"

bool tombstone_create(connection *db, const char *run_name)
{
    sqlite3_stmt *row = sql_query(db,
                                  "SELECT revision FROM runs WHERE name = ? AND "
                                  "length(revision) = 32 AND revision NOT GLOB '*[^0-9a-f]*'",
                                  VALUES(TEXT(run_name)));
    if (!sql_step(db, row))
        return !db->failed && storage_error(db->ctx, db->path, ENOSPC);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s" INFIX "%s", db->path, sql_text(row, 0));
    return folder_create_file(path) || storage_error(db->ctx, db->path, errno);
}

static void write_revisions(DIR *folder, sqlite3_str *out)
{
    static const char prefix[] = STORE_FILE INFIX;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0)
            sqlite3_str_appendf(out, " %s ", entry->d_name + strlen(prefix));
}

bool tombstones_load(connection *db)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", db->path);
    DIR *folder = opendir(dirname(path));
    if (!folder)
        return sql_check(db, SQLITE_CANTOPEN);
    sqlite3_str *revisions = sqlite3_str_new(nullptr);
    write_revisions(folder, revisions);
    closedir(folder);
    sql_check(db, sqlite3_str_errcode(revisions));
    sqlite3_free(db->tombstones);
    db->tombstones = sqlite3_str_finish(revisions);
    return !db->failed;
}

bool tombstones_apply(connection *db, const char *revisions)
{
    return sql_run(db, "UPDATE runs SET name = NULL WHERE " HAS_TOMBSTONE, VALUES(TEXT(revisions)));
}

void tombstones_remove(const char *store_path, const char *revisions)
{
    while (*(revisions += strspn(revisions, " "))) {
        int length = (int)strcspn(revisions, " ");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s" INFIX "%.*s", store_path, length, revisions);
        unlink(path);
        revisions += length;
    }
}
