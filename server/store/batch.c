/* Reads and writes the `batches` table, and each batch's parts. */
#include "server/store/batch.h"

#include "api/evaluation/time_filter.h"
#include "server/store/blocks.h"

#include <string.h>

/* Reading leaves a store in format 1, whose batches have only their run's time. */
#define FORMAT_1_BATCHES                                                                           \
    "(SELECT batches.*, 0 AS revision, 1000 * updated AS time, 1000 * updated AS earliest, "       \
    "1000 * updated AS latest, NULL AS rows, NULL AS crc "                                         \
    "FROM batches JOIN runs ON runs.id = run)"

/* A statement on one run's batches, in either format. Its first value is the run's id. */
#define OF_RUN(db, columns, rest)                                                                  \
    (sql_integer(db, "PRAGMA user_version", nullptr) == 1                                          \
         ? "SELECT " columns " FROM " FORMAT_1_BATCHES " WHERE run = ? " rest                      \
         : "SELECT " columns " FROM batches WHERE run = ? " rest)

#define BATCHES_OF_RUN(db, rest)                                                                   \
    OF_RUN(db, "name, id, revision, time, earliest, latest, rows, crc", rest)

/* The times decide what is read and what expires, so damage to them must show. */
static uint32_t row_checksum(const stored_batch *batch)
{
    const int64_t facts[] = {batch->revision, batch->time, batch->times.from, batch->times.to - 1,
                             (int64_t)batch->rows};
    return checksum_text(checksum(facts, sizeof facts), batch->name);
}

/* The name lasts until the next step. */
static bool read_row(connection *db, const run *whole, sqlite3_stmt *row, stored_batch *read)
{
    const instant latest = sqlite3_column_int64(row, 5);
    *read = (stored_batch){
        .name = sql_text(row, 0),
        .id = sqlite3_column_int64(row, 1),
        .revision = sqlite3_column_int64(row, 2),
        .time = sqlite3_column_int64(row, 3),
        .times = {sqlite3_column_int64(row, 4), (latest < END_OF_TIME ? latest : END_OF_TIME) + 1},
        .rows = (uint64_t)sqlite3_column_int64(row, 6)};
    const bool intact = sqlite3_column_type(row, 7) == SQLITE_NULL
                            ? read->time == read->times.from && read->time == latest
                            : sqlite3_column_int64(row, 7) == row_checksum(read);
    return (intact && read->times.from >= START_OF_TIME && latest <= END_OF_TIME) ||
           run_damaged(db->ctx, whole);
}

bool batch_find(connection *db, const run *whole, stored_batch *wanted)
{
    const char *name = wanted->name;
    sqlite3_stmt *row =
        sql_query(db, BATCHES_OF_RUN(db, "AND name = ?"), VALUES(INTEGER(whole->id), TEXT(name)));
    const bool done = sql_step(db, row) ? read_row(db, whole, row, wanted) : !db->failed;
    sqlite3_reset(row);
    wanted->name = name;
    return done;
}

/* Format 1 has the number only in the manifest. */
static bool count_rows(connection *db, const run *whole, stored_batch *batch)
{
    manifest described = {};
    const bool done = batch_read_manifest(db, whole, batch, &described);
    batch->rows = described.header.rows;
    manifest_free(db->ctx, &described);
    return done;
}

static bool collect(connection *db, const run *whole, sqlite3_stmt *row, batch_list *found)
{
    for (size_t capacity = 0; sql_step(db, row);) {
        stored_batch *items =
            context_reserve(db->ctx, found->items, &capacity, found->count + 1, sizeof *items);
        if (!items)
            return false;
        found->items = items;
        stored_batch *next = &items[found->count];
        if (!read_row(db, whole, row, next) || (next->rows == 0 && !count_rows(db, whole, next)) ||
            !(next->name = context_string(db->ctx, next->name, strlen(next->name))))
            return false;
        found->count++;
    }
    return !db->failed;
}

bool batches_in_range(connection *db, const run *whole, time_range range, batch_list *found)
{
    const char *text =
        BATCHES_OF_RUN(db, "AND latest >= ? AND earliest < ? ORDER BY length(name), name");
    return collect(
        db, whole,
        sql_query(db, text, VALUES(INTEGER(whole->id), INTEGER(range.from), INTEGER(range.to))),
        found);
}

bool batches_before(connection *db, const run *whole, instant end, batch_list *found)
{
    const char *text = BATCHES_OF_RUN(db, "AND latest < ?");
    return collect(db, whole, sql_query(db, text, VALUES(INTEGER(whole->id), INTEGER(end))), found);
}

bool batches_after(connection *db, const run *whole, const char *name, size_t most,
                   batch_list *found)
{
    const char *text = BATCHES_OF_RUN(db, "AND name > ? ORDER BY name LIMIT ?");
    return collect(db, whole,
                   sql_query(db, text, VALUES(INTEGER(whole->id), TEXT(name), INTEGER(most))),
                   found);
}

void batch_list_free(context *ctx, batch_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        context_free(ctx, (char *)list->items[i].name);
    context_free(ctx, list->items);
    *list = (batch_list){};
}

bool batches_extent(connection *db, const run *whole, time_range *extent)
{
    const sql_value *key = VALUES(INTEGER(whole->id));
    const instant earliest = sql_integer(db, OF_RUN(db, "min(earliest)", ""), key);
    const instant latest = sql_integer(db, OF_RUN(db, "max(latest)", ""), key);
    if (earliest < START_OF_TIME || earliest > latest || latest > END_OF_TIME)
        return !db->failed && run_damaged(db->ctx, whole);
    *extent = (time_range){earliest, latest + 1};
    return !db->failed;
}

bool batch_read_manifest(connection *db, const run *whole, const stored_batch *batch,
                         manifest *read)
{
    *read = (manifest){.length = blocks_length(db, batch->id, MANIFEST_PART)};
    if (db->failed || !(read->bytes = context_allocate(db->ctx, read->length, 1)))
        return false;
    manifest_status status = blocks_read(db, batch->id, MANIFEST_PART, read->bytes, read->length)
                                 ? manifest_decode(db->ctx, read)
                                 : MANIFEST_DAMAGED;
    if (status == MANIFEST_DAMAGED && !db->failed)
        return run_damaged(db->ctx, whole);
    return status == MANIFEST_OK;
}

bool batch_read_layout(connection *db, const run *whole, manifest *read)
{
    const stored_batch first = {
        .id = sql_integer(db, "SELECT id FROM batches WHERE run = ? ORDER BY name LIMIT 1",
                          VALUES(INTEGER(whole->id)))};
    return !db->failed && (whole->batches == 0 || batch_read_manifest(db, whole, &first, read));
}

bool batch_read_column(connection *db, const stored_batch *batch, const manifest *described,
                       role which, void *cells)
{
    return blocks_read(db, batch->id, part_of(which), cells,
                       manifest_column_bytes(described, which));
}

bool batch_erase(connection *db, const stored_batch *batch)
{
    sql_run(db, "DELETE FROM blocks WHERE batch = ?", VALUES(INTEGER(batch->id)));
    return sql_run(db, "DELETE FROM batches WHERE id = ?", VALUES(INTEGER(batch->id)));
}

bool batch_write(connection *db, const run *whole, stored_batch *place, const manifest *described,
                 const table *rows)
{
    place->rows = rows->rows;
    place->times = (time_range){place->time, place->time + 1};
    sqlite3_randomness(sizeof place->revision, &place->revision);
    if ((rows->times.width && !table_time_range(db->ctx, rows, &place->times)) ||
        (place->id && !batch_erase(db, place)))
        return false;
    sql_run(db,
            "INSERT INTO batches (run, name, revision, time, earliest, latest, rows, crc) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            VALUES(INTEGER(whole->id), TEXT(place->name), INTEGER(place->revision),
                   INTEGER(place->time), INTEGER(place->times.from), INTEGER(place->times.to - 1),
                   INTEGER(place->rows), INTEGER(row_checksum(place))));
    place->id = sqlite3_last_insert_rowid(db->handle);
    blocks_write(db, place->id, MANIFEST_PART, described->bytes, described->length);
    for (role which = 0; which < ROLE_COUNT; which++)
        blocks_write(db, place->id, part_of(which), column_stored_bytes(rows, which),
                     manifest_column_bytes(described, which));
    return !db->failed;
}

uint32_t batch_checksum(const char *name, const manifest *described)
{
    return checksum_text(checksum(&described->header.crc, sizeof described->header.crc), name);
}

/* The totals are unsigned, so a `sign` of -1 wraps around to a subtraction. */
static void add_to_totals(run *whole, uint64_t sign, const char *name, const manifest *described)
{
    whole->batches += sign;
    whole->rows += sign * manifest_rows_sent(described);
    whole->cases += sign * described->header.cases;
    whole->bytes += sign * manifest_stored_bytes(described);
    whole->batch_checksums += sign * batch_checksum(name, described);
}

void run_count_in(run *whole, const char *batch_name, const manifest *described)
{
    add_to_totals(whole, 1, batch_name, described);
}

void run_count_out(run *whole, const char *batch_name, const manifest *described)
{
    add_to_totals(whole, UINT64_MAX, batch_name, described);
}
