/* A run is deleted by taking its name away, which needs next to no disk. Removing its rows needs
 * room in the log, so that is done in steps, which shrink until they fit. */
#include "server/store/sweep.h"

#include <stdcountof.h>
#include <stdio.h>

static constexpr int LARGEST_STEP = 4096;
static constexpr int SHRINK = 8;

#define DELETED "(SELECT id FROM runs WHERE name IS NULL)"

/* Each is completed by the size of a step and a bracket. */
static const char *const stages[] = {
    "DELETE FROM blocks WHERE id IN (SELECT blocks.id FROM batches JOIN blocks "
    "ON batch = batches.id WHERE run IN " DELETED " LIMIT ",
    "DELETE FROM batches WHERE id IN (SELECT id FROM batches WHERE run IN " DELETED " LIMIT ",
    "DELETE FROM labels WHERE (run, part, label) IN (SELECT run, part, label FROM labels "
    "WHERE run IN " DELETED " LIMIT ",
    "DELETE FROM runs WHERE id IN (SELECT id FROM " DELETED " LIMIT ",
};
static const char shrinking[] = "PRAGMA incremental_vacuum(";

/* Grows with each row that is deleted and each page that is handed back. */
static int64_t progress(connection *db)
{
    return sqlite3_total_changes(db->handle) - sql_integer(db, "PRAGMA page_count", nullptr);
}

static bool complete(connection *db, const char *stage)
{
    for (int step = LARGEST_STEP; step > 0 && !db->corrupt;) {
        /* Shrinking copies pages through the log, which grows for as long as a reader holds it. */
        if (!sql_empty_log(db) && stage == shrinking)
            return false;
        char statement[256];
        snprintf(statement, sizeof statement, "%s%d)", stage, step);
        int64_t before = progress(db);
        if (sql_script(db, statement) && progress(db) == before)
            return true;
        if (db->failed)
            step /= SHRINK;
        db->failed = false;
    }
    return false;
}

bool sweep(connection *db)
{
    for (size_t i = 0; i < countof(stages); i++)
        if (!complete(db, stages[i]))
            return false;
    return complete(db, shrinking);
}
