/* Many writers at once, with a reader or a crash among them. */
#include "server/store/database.h"
#include "tests/runs/fixture.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

RUNS_SUITE(writers);

static constexpr unsigned WRITERS = 4;
static constexpr unsigned ROWS = 3000;
static constexpr unsigned POSITIVES = 700;

typedef struct writer {
    pthread_t thread;
    unsigned number;
    unsigned acknowledged; /* its batches are numbered from 0 */
    long last_status;
} writer;

static atomic_uint acknowledged;
static atomic_bool finished;

/* Each writer has a run of its own, or else all share one. */
static bool shared_run;

static void *write_batches(void *argument)
{
    writer *self = argument;
    do {
        char path[64];
        snprintf(path, sizeof path, "/v1/runs/%u/batches/%u-%u", shared_run ? 0 : self->number,
                 self->number, self->acknowledged);
        http_reply reply = send_bytes("PUT", path, random_tensors(ROWS, POSITIVES, acknowledged));
        self->last_status = reply.status;
        http_reply_free(&reply);
        if (self->last_status / 100 == 2) {
            self->acknowledged++;
            acknowledged++;
        }
    } while (self->last_status / 100 == 2 && !finished);
    return nullptr;
}

static void start_writers(writer *all)
{
    for (unsigned i = 0; i < WRITERS; i++) {
        all[i].number = i;
        cr_assert_eq(pthread_create(&all[i].thread, nullptr, write_batches, &all[i]), 0);
    }
}

static void join_writers(writer *all)
{
    for (unsigned i = 0; i < WRITERS; i++)
        pthread_join(all[i].thread, nullptr);
}

/* How many batches the run has, each of which must be whole. */
static unsigned count_whole_batches(unsigned run)
{
    char path[32];
    snprintf(path, sizeof path, "/%u?max_points=0", run);
    http_reply reply = get(path);
    double batches = reply.status == 404 ? 0 : http_number(&reply, "batches");
    cr_assert(reply.status == 404 || (http_number(&reply, "rows") == batches * ROWS &&
                                      http_number(&reply, "positives") == batches * POSITIVES),
              "%.500s", reply.body);
    http_reply_free(&reply);
    return (unsigned)batches;
}

Test(writers, a_reader_sees_every_acknowledged_batch_and_no_part_of_one)
{
    writer all[WRITERS] = {};
    shared_run = true;
    start_writers(all);
    for (unsigned known = 0, reads = 0; known < 100 && reads < 10000; reads++) {
        known = acknowledged;
        cr_assert_geq(count_whole_batches(0), known);
    }
    finished = true;
    join_writers(all);
    for (unsigned i = 0; i < WRITERS; i++)
        cr_expect_eq(all[i].last_status, 201);
    cr_expect_eq(count_whole_batches(0), acknowledged);
}

/* A writer starts again with the batch that it had no answer for, as a real one would. */
Test(writers, kill_9_loses_no_acknowledged_batch_and_keeps_no_half_batch)
{
    writer all[WRITERS] = {};
    for (unsigned round = 0, seed = 1; round < 20; round++) {
        unsigned goal = acknowledged + round % 5; /* the first comes as the store is made */
        start_writers(all);
        for (int waited = 0; acknowledged < goal && waited < 100000; waited++)
            usleep(100);
        usleep((unsigned)rand_r(&seed) % 4000);
        kill(server.pid, SIGKILL);
        join_writers(all);
        crash();

        start(nullptr);
        for (unsigned i = 0; i < WRITERS; i++) {
            unsigned stored = count_whole_batches(i);
            cr_assert_eq(all[i].last_status, 0);
            cr_assert(stored == all[i].acknowledged || stored == all[i].acknowledged + 1,
                      "round %u: %u stored, %u acknowledged", round, stored, all[i].acknowledged);
        }
    }
    cr_expect_geq(acknowledged, 40);
    cr_expect(query_store("SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
}

Test(writers, a_backup_among_them_restores_every_batch_acknowledged_before_it)
{
    writer all[WRITERS] = {};
    shared_run = true;
    start_writers(all);
    for (int waited = 0; acknowledged < 600 && waited < 100000; waited++) /* several steps' worth */
        usleep(1000);
    unsigned known = acknowledged;
    char copy[64], *output;
    snprintf(copy, sizeof copy, "%s/copy.db", scratch);
    int status = cutline_run(STRINGS("backup", copy, "--data-dir", data_dir), &output);
    finished = true;
    join_writers(all);
    cr_assert_eq(status, 0, "%s", output);
    free(output);
    for (unsigned i = 0; i < WRITERS; i++)
        cr_expect_eq(all[i].last_status, 201);

    bytes content = read_file(copy);
    install_store(content);
    free(content.data);
    start(nullptr);
    cr_expect_geq(count_whole_batches(0), known);
    store("/0/batches/after", TWO_ROWS);
}

static bool has_left(void *left)
{
    return *(bool *)left;
}

static bool rename_and_leave(connection *db, void *left)
{
    *(bool *)left = true;
    return sql_run(db, "UPDATE runs SET name = 'other'", nullptr);
}

Test(writers, one_whose_client_has_left_changes_nothing)
{
    store("/r/batches/1", TWO_ROWS);
    bool left = false;
    context ctx = {.runtime = {&left, .cancelled = has_left}};
    run_store *runs = run_store_open(data_dir, UINT64_MAX);
    cr_expect(!store_write(&ctx, runs, 0, rename_and_leave, &left));
    cr_expect_eq(ctx.problem.kind, PROBLEM_CANCELLED);
    run_store_close(runs);
    expect_rows("/r", 2);
}

static atomic_uint readers_come, readers_admitted;

static bool hold_place(connection *db, void *unused)
{
    (void)db, (void)unused;
    readers_admitted++;
    while (!finished)
        usleep(1000);
    return true;
}

static void *read_slowly(void *runs)
{
    readers_come++;
    cr_expect(store_read(&(context){}, runs, hold_place, nullptr));
    return nullptr;
}

Test(writers, pass_a_crowd_of_readers_who_take_turns)
{
    constexpr unsigned CROWD = MAX_READERS + 8;
    store("/r/batches/1", TWO_ROWS);
    run_store *runs = run_store_open(data_dir, UINT64_MAX);
    pthread_t readers[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        cr_assert_eq(pthread_create(&readers[i], nullptr, read_slowly, runs), 0);
    while (readers_come < CROWD || readers_admitted < MAX_READERS)
        usleep(1000);
    store("/r/batches/2", TWO_ROWS);
    cr_expect_eq(readers_admitted, MAX_READERS);

    finished = true;
    for (size_t i = 0; i < CROWD; i++)
        pthread_join(readers[i], nullptr);
    cr_expect_eq(readers_admitted, CROWD);
    run_store_close(runs);
}

/* ---- A reader that stays -------------------------------------------------------------------- */

static int sleeps;

static int count_sleep([[maybe_unused]] sqlite3_vfs *vfs, int microseconds)
{
    sleeps++;
    return microseconds;
}

static bool allow(connection *db, [[maybe_unused]] void *unused)
{
    return !db->failed;
}

Test(writers, never_wait_for_a_reader_and_return_space_once_it_has_gone)
{
    for (unsigned i = 0; i < 20; i++)
        expect_status(put_numbered(i), 201);
    store("/small/batches/1", TWO_ROWS);
    stop();
    sqlite3 *reader;
    cr_assert_eq(sqlite3_open(store_path, &reader), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(reader, "BEGIN; SELECT * FROM runs", nullptr, nullptr, nullptr), 0);

    sqlite3_vfs_find(nullptr)->xSleep = count_sleep; /* which is how SQLite waits */
    run_store *runs = run_store_open(data_dir, UINT64_MAX);
    context ctx = {};
    cr_expect(store_delete_run(&ctx, runs, "big", allow, nullptr));
    cr_expect(store_write(&ctx, runs, 0, allow, nullptr));
    cr_expect(
        !store_write(&ctx, runs, UINT64_MAX / 4, allow, nullptr)); /* tries to empty the log */
    cr_expect_eq(sleeps, 0);

    sqlite3_close(reader);
    cr_expect(store_write(&ctx, runs, 0, allow, nullptr));
    cr_expect_lt(status_of(store_path, "").st_size + status_of(store_path, "-wal").st_size, 100000);
    run_store_close(runs);
}

/* The file is sparse, and SQLite ignores what follows the last valid frame. */
Test(writers, a_long_log_is_emptied_by_the_next_read)
{
    store("/r/batches/1", TWO_ROWS);
    char log_path[96];
    snprintf(log_path, sizeof log_path, "%s-wal", store_path);
    cr_assert_eq(truncate(log_path, 300 << 20), 0);
    expect_rows("/r", 2);
    cr_expect_eq(status_of(log_path, "").st_size, 0);
}
