/* Each format is the one before it and a script, so a new store and an upgraded one are alike. */
#include "server/store/schema.h"

#include <stdcountof.h>

/* upgrades[n] takes format n to n + 1. A script that has been released must never change. */
// clang-format off
static const char *const upgrades[] = {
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
    "PRAGMA application_id = 0x6375746C;"
    "PRAGMA user_version = 1",

    "ALTER TABLE batches ADD COLUMN revision INTEGER;"
    "ALTER TABLE batches ADD COLUMN time INTEGER;"
    "ALTER TABLE batches ADD COLUMN earliest INTEGER;"
    "ALTER TABLE batches ADD COLUMN latest INTEGER;"
    "ALTER TABLE batches ADD COLUMN rows INTEGER;"
    "ALTER TABLE batches ADD COLUMN crc INTEGER;"
    "UPDATE batches SET revision = random(), (time, earliest, latest) = ("
        "SELECT 1000 * updated, 1000 * updated, 1000 * updated FROM runs WHERE runs.id = run);"
    "CREATE INDEX batches_by_time ON batches (run, latest, earliest);"
    "PRAGMA user_version = 2",
};
// clang-format on

static constexpr int NEWEST_FORMAT = countof(upgrades);

bool schema_read_format(connection *db, int *format)
{
    int64_t application = sql_integer(db, "PRAGMA application_id", nullptr);
    *format = (int)sql_integer(db, "PRAGMA user_version", nullptr);
    bool blank = !application && !*format && !sql_integer(db, "PRAGMA schema_version", nullptr);
    if (db->failed)
        return false;
    if (application == APPLICATION_ID && *format > NEWEST_FORMAT)
        return problem_set(&db->ctx->problem, PROBLEM_STORAGE_FAILED,
                           "%s is in format %d, from a newer cutline; this one reads up to format "
                           "%d. It was left as it is. Upgrade, or choose another --data-dir.",
                           db->path, *format, NEWEST_FORMAT);
    return blank || (application == APPLICATION_ID && *format > 0) || storage_damaged(db);
}

bool schema_upgrade(connection *db, int format)
{
    while (format < NEWEST_FORMAT)
        sql_script(db, upgrades[format++]);
    return !db->failed;
}

bool schema_create(connection *db)
{
    int format; /* another process may have come first */
    return sql_script(db, "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;"
                          "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE") &&
           sql_finish(db, schema_read_format(db, &format) && schema_upgrade(db, format));
}

bool schema_is_sound(connection *db)
{
    return sql_integer(db, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", nullptr) ||
           (!db->failed && storage_damaged(db));
}
