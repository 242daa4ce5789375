/* Keeps the `labels` table. A column's labels stand under its part, and classes under the
 * manifest's. */
#include "server/store/label_counts.h"

#include "server/store/blocks.h"

#define THE_LABEL " WHERE run = ? AND part = ? AND label = ?"

/* Says whether any is new to the run. */
static bool count_in(connection *db, const run *whole, sql_value part, const name_list *labels)
{
    bool any_new = false;
    for (size_t i = 0; i < labels->count; i++) {
        const sql_value *key = VALUES(INTEGER(whole->id), part, TEXT(labels->items[i]));
        if (sql_run(db, "UPDATE labels SET batches = batches + 1" THE_LABEL, key) &&
            sqlite3_changes(db->handle) == 0)
            any_new = sql_run(db, "INSERT INTO labels VALUES (?, ?, ?, 1)", key);
    }
    return any_new;
}

static void count_out(connection *db, const run *whole, sql_value part, const name_list *labels)
{
    for (size_t i = 0; i < labels->count; i++) {
        const sql_value *key = VALUES(INTEGER(whole->id), part, TEXT(labels->items[i]));
        if (sql_run(db, "DELETE FROM labels" THE_LABEL " AND batches = 1", key) &&
            sqlite3_changes(db->handle) == 0)
            sql_run(db, "UPDATE labels SET batches = batches - 1" THE_LABEL, key);
    }
}

bool label_counts_replace(connection *db, const run *whole, const manifest *added,
                          const manifest *removed, new_labels *gains)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        /* Levels that only the rows bound, such as clusters, are many and need no count. */
        if (roles[which].most_levels == LIMIT_scores)
            continue;
        gains->in_column[which] = count_in(db, whole, part_of(which), &added->levels[which]);
        count_out(db, whole, part_of(which), &removed->levels[which]);
    }
    gains->classes = count_in(db, whole, MANIFEST_PART, &added->classes);
    count_out(db, whole, MANIFEST_PART, &removed->classes);
    return !db->failed;
}

static bool add_labels(connection *db, const run *whole, sql_value part, label_set *labels)
{
    sqlite3_stmt *row = sql_query(db, "SELECT label FROM labels WHERE run = ? AND part = ?",
                                  VALUES(INTEGER(whole->id), part));
    while (sql_step(db, row)) {
        const char *text = sql_text(row, 0);
        uint32_t index;
        if (!label_set_add_text(db->ctx, labels, text, strlen(text), &index))
            return false;
    }
    return !db->failed;
}

bool label_counts_classes(connection *db, const run *whole, label_set *classes)
{
    return add_labels(db, whole, MANIFEST_PART, classes);
}

bool label_counts_list(connection *db, const run *whole, role which, label_set *levels)
{
    return add_labels(db, whole, part_of(which), levels);
}

size_t label_counts_levels(connection *db, const run *whole, role which)
{
    return (size_t)sql_integer(db, "SELECT count(*) FROM labels WHERE run = ? AND part = ?",
                               VALUES(INTEGER(whole->id), part_of(which)));
}
