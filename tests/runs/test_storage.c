/* The store's file: where it is, who may read it, and what happens when it is unsound. */
#include "server/store/database.h"
#include "tests/runs/fixture.h"

#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

RUNS_SUITE(storage);

Test(storage, is_made_by_the_first_write_and_is_private)
{
    umask(0);
    start(nullptr);
    expect_status(get(""), 200);
    expect_status(get("/r"), 404);
    expect_status(delete_run("/r"), 404);
    cr_expect_neq(access(data_dir, F_OK), 0);

    store("/r/batches/1", TWO_ROWS);
    cr_expect_eq(status_of(scratch, "/state").st_mode & 0777, 0700);
    cr_expect_eq(status_of(data_dir, "").st_mode & 0777, 0700);
    for (const char *const *end = STRINGS("", "-wal", "-shm"); *end; end++)
        cr_expect_eq(status_of(store_path, *end).st_mode & 0777, 0600);
}

Test(storage, is_in_the_state_folder_by_default)
{
    stop();
    server = server_start(nullptr);
    store("/r/batches/1", TWO_ROWS);
    cr_expect_gt(status_of(server.folder, "/cutline/runs.db").st_size, 0);
}

Test(storage, an_unusable_folder_stops_only_runs)
{
    char blocker[64];
    snprintf(blocker, sizeof blocker, "%s/state", scratch);
    write_file(blocker, (bytes){"", 0});
    start(nullptr);
    expect_refusal(put("/r/batches/1", TWO_ROWS), 500, "storage_failed", "--data-dir");
    expect_status(http_post(&server, "/v1/evaluate", TWO_ROWS), 200);

    remove(blocker);
    store("/r/batches/1", TWO_ROWS);
}

Test(storage, a_batch_never_goes_to_a_file_that_was_removed)
{
    store("/r/batches/1", TWO_ROWS);
    remove_tree(data_dir);
    store("/r/batches/2", TWO_ROWS);
    start(nullptr);
    expect_rows("/r", 2);
}

static bool syncs_each_commit(connection *db, void *argument)
{
    (void)argument;
    return sql_integer(db,
                       "SELECT synchronous >= 2 AND journal_mode = 'wal' "
                       "FROM pragma_synchronous, pragma_journal_mode",
                       nullptr);
}

/* Killing a process cannot show this: the kernel still holds what it wrote. */
Test(storage, commits_are_synced)
{
    run_store *runs = run_store_open(data_dir, UINT64_MAX);
    cr_expect(store_write(&(context){}, runs, 0, syncs_each_commit, nullptr));
    run_store_close(runs);
}

/* ---- Unsound files -------------------------------------------------------------------------- */

static void expect_refused_and_untouched(const char *in_detail)
{
    bytes before = read_file(store_path);
    start(nullptr);
    expect_refusal(get("/big"), 500, "storage_failed", in_detail);
    expect_refusal(put("/new/batches/1", TWO_ROWS), 500, "storage_failed", in_detail);
    expect_refusal(delete_run("/big"), 500, "storage_failed", in_detail);
    expect_status(http_post(&server, "/v1/evaluate", TWO_ROWS), 200);
    stop();
    expect_unchanged(store_path, before);
}

Test(storage, a_newer_format_is_refused)
{
    expect_status(put_numbered(0), 201);
    stop();
    query_store("PRAGMA user_version = 3");
    expect_refused_and_untouched("format 3");
}

Test(storage, a_newer_format_is_refused_while_it_is_only_in_the_log)
{
    expect_status(put_numbered(0), 201);
    query_store("PRAGMA user_version = 3");
    expect_refusal(put_numbered(1), 500, "storage_failed", "format 3");
    crash();

    char log_path[96];
    snprintf(log_path, sizeof log_path, "%s-wal", store_path);
    bytes log = read_file(log_path);
    expect_refused_and_untouched("format 3");
    expect_unchanged(log_path, log);
}

Test(storage, a_damaged_or_foreign_file_is_refused)
{
    expect_status(put_numbered(0), 201);
    stop();
    bytes sound = read_file(store_path);

    write_file(store_path, (bytes){sound.data, sound.length / 2});
    expect_refused_and_untouched("damaged");

    write_file(store_path, sound);
    int64_t page_size = query_store("PRAGMA page_size");
    int64_t page = query_store("SELECT rootpage FROM sqlite_master WHERE name = 'blocks'");
    memset(sound.data + (page - 1) * page_size, 0xA5, 16);
    write_file(store_path, sound);
    expect_refused_and_untouched("damaged");
    free(sound.data);

    write_file(store_path, (bytes){TWO_ROWS, strlen(TWO_ROWS)});
    expect_refused_and_untouched("damaged");

    remove(store_path);
    query_store("CREATE TABLE notes (text)");
    expect_refused_and_untouched("not a store");
}

Test(storage, one_changed_bit_in_a_score_is_found_and_can_be_mended)
{
    store("/r/batches/first", "y,score\n0,0.1\n");
    store("/r/batches/second", "y,score\n1,0.123456789\n");
    store("/sound/batches/1", TWO_ROWS);
    stop();
    bytes file = read_file(store_path);
    char *score = memmem(file.data, file.length, &(double){0.123456789}, sizeof(double));
    cr_assert(score);
    *score ^= 1;
    write_file(store_path, file);

    start(nullptr);
    expect_refusal(get("/r"), 500, "storage_failed", "\"second\"");
    expect_rows("/sound", 2);
    stop();
    expect_unchanged(store_path, file);

    start(nullptr);
    expect_status(put("/r/batches/second", "y,score\n1,0.123456789\n"), 200);
    expect_rows("/r", 2);
}

Test(storage, damage_to_a_run_is_found_and_the_run_can_be_deleted)
{
    const char *harms[] = {
        "UPDATE runs SET rows = 3",
        "UPDATE runs SET options = '{\"positive\":[\"0\"]}'",
        "UPDATE runs SET revision = 'a' || char(13, 10)",
        "DELETE FROM batches WHERE id = 2; DELETE FROM blocks WHERE batch = 2",
        "UPDATE batches SET name = '3' WHERE name = '1'",
        "DELETE FROM blocks WHERE part = 2",
        "UPDATE blocks SET data = zeroblob(4096) WHERE part = 1",
        "UPDATE blocks SET data = substr(data, 1, 100) WHERE part = 0",
        "UPDATE blocks SET data = substr(data, 1, length(data) - 1) WHERE part = 0",
    };
    for (size_t i = 0; i < countof(harms); i++) {
        store("/r/batches/1", TWO_ROWS);
        store("/r/batches/2", TWO_ROWS);
        query_store(harms[i]);
        expect_refusal(get("/r"), 500, "storage_failed", "damaged");
        expect_status(delete_run("/r"), 204);
    }
}

Test(storage, a_delete_that_was_cut_short_is_finished_later)
{
    expect_status(put_numbered(0), 201);
    stop();
    query_store("UPDATE runs SET name = NULL");
    start(nullptr);
    store("/big/batches/0", TWO_ROWS);
    expect_rows("/big", 2);
    cr_expect_lt(query_store("SELECT sum(length(data)) FROM blocks"), 1000);
}
