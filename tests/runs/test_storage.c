/* The store's file: where it is, who may read it, and what happens when it is full or unsound. */
#include "server/store/database.h"
#include "tests/runs/fixture.h"

#include <sched.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

RUNS_SUITE(storage);

static struct stat status_of(const char *start, const char *rest)
{
    char path[256];
    struct stat status;
    snprintf(path, sizeof path, "%s%s", start, rest);
    cr_assert_eq(stat(path, &status), 0, "there is no %s", path);
    return status;
}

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

/* ---- No room -------------------------------------------------------------------------------- */

enum { BATCH_ROWS = 10000 };

static http_reply put_numbered(unsigned number)
{
    char path[64];
    snprintf(path, sizeof path, "/v1/runs/big/batches/%u", number);
    return send_bytes("PUT", path, random_tensors(BATCH_ROWS, 100, number));
}

/* Stores batches until one is refused, and checks that all the others are there. */
static unsigned fill(const char *in_detail)
{
    unsigned stored = 0;
    http_reply reply;
    while ((reply = put_numbered(stored)).status == 201 && ++stored < 1000)
        http_reply_free(&reply);
    expect_refusal(reply, 507, "storage_full", in_detail);
    cr_assert_gt(stored, 0);
    expect_rows("/big", stored * BATCH_ROWS);
    return stored;
}

Test(storage, the_quota_holds_and_deleting_frees_it)
{
    start(STRINGS("--max-storage-bytes", "1000000"));
    unsigned stored = fill("--max-storage-bytes");
    cr_expect_leq(query_store("SELECT sum(bytes) FROM runs"), 1000000);
    expect_status(put_numbered(0), 200); /* a retry */

    expect_status(delete_run("/big"), 204);
    cr_expect_lt(status_of(store_path, "").st_size + status_of(store_path, "-wal").st_size, 100000);
    cr_expect_eq(fill("--max-storage-bytes"), stored);
}

Test(storage, a_full_disk_refuses_batches_and_lets_a_run_be_deleted)
{
    stop();
    if (unshare(CLONE_NEWNS) != 0 ||
        mount("none", "/", "none", MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount("tmpfs", scratch, "tmpfs", 0, "size=6m") != 0)
        cr_skip_test("Mounting a small disk needs privileges.");
    start(nullptr);
    store("/small/batches/1", TWO_ROWS);
    unsigned stored = fill("disk");
    cr_expect_gt(stored, 70); /* of 60 kB each */
    expect_status(delete_run("/big"), 204);
    cr_expect_geq(fill("disk"), stored - 1);
    expect_rows("/small", 2);
    stop();
    umount(scratch);
}

/* A limit on file sizes fails a write part of the way through, as a disk that fills does. */
Test(storage, a_failed_write_loses_nothing)
{
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, before.rlim_max});
    start(nullptr);
    setrlimit(RLIMIT_FSIZE, &before);

    unsigned stored = fill("disk");
    crash();
    start(nullptr);
    expect_status(put_numbered(stored), 201);
    expect_rows("/big", (stored + 1) * BATCH_ROWS);
}

/* ---- Unsound files -------------------------------------------------------------------------- */

static void expect_unchanged(const char *path, bytes before)
{
    bytes after = read_file(path);
    cr_expect(after.length == before.length && memcmp(after.data, before.data, after.length) == 0,
              "%s has changed", path);
    free(after.data);
    free(before.data);
}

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

/* ---- Format 1 ------------------------------------------------------------------------------- */

/* The sample was written by the first release. Never make it again. */
static void install_format_1()
{
    store("/r/batches/1", TWO_ROWS); /* makes the folder */
    stop();
    static char data[1 << 18];
    gzFile sample = gzopen(FORMAT_1, "rb");
    cr_assert(sample);
    write_file(store_path, (bytes){data, gzfread(data, 1, sizeof data, sample)});
    gzclose(sample);
    start(nullptr);
}

Test(storage, format_1_can_be_read)
{
    install_format_1();
    expect_report("/every-role", 2, "?positive=Poor&missing=drop",
                  "label,score,pred,weights,counts,groups,note\nGood,0.125,Good,0.5,3,é,a\n"
                  "Poor,0.7,Good,2,1,7,b\nPoor,,Poor,1,1,7,c\nPoor,0.3,Poor,1.5,2,é,d\n"
                  "Good,0.6,Poor,1,4,7,e\n");
    expect_report("/floats", 2, "", "{\"labels\":[0,1,1,0],\"scores\":[0.5,0.25,0.9,0.1]}");
    expect_report("/named", 2, "?scores=cat,dog,owl&transform=softmax&classes=owl,dog,cat",
                  "y,cat,dog,owl\ncat,2,1,-1\ndog,0,3,1\nowl,1,2,0.5\n");
    expect_report("/multilabel", 1, "?task=multilabel",
                  "{\"labels\":[[1,0],[0,1]],\"scores\":[[0.8,0.6],[0.3,0.4]]}");
}

Test(storage, format_1_can_be_added_to)
{
    install_format_1();
    expect_problem(put("/floats/batches/3", "y,score\n2,0.5\n"), 422, "ambiguous_labels");
    expect_status(put("/floats/batches/1", TWO_ROWS), 200);
    store("/floats/batches/3", TWO_ROWS);
    expect_report("/floats", 3, "",
                  "{\"labels\":[0,1,1,0,0,1],\"scores\":[0.25,0.75,0.9,0.1,0.25,0.75]}");
}
