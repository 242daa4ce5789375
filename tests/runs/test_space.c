/* The quota, and a disk that the store or another program has filled. */
#include "tests/runs/fixture.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

static void unmount_and_tear_down()
{
    stop();
    umount(scratch);
    tear_down();
}

TestSuite(space, .init = make_scratch, .fini = unmount_and_tear_down, .timeout = 120);

static void use_small_disk()
{
    if (unshare(CLONE_NEWNS) != 0 ||
        mount("none", "/", "none", MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount("tmpfs", scratch, "tmpfs", 0, "size=6m") != 0)
        cr_skip_test("Mounting a small disk needs privileges.");
}

/* Stores batches until one is refused, and checks that all the others are there. */
static unsigned fill(const char *in_detail)
{
    unsigned stored = 0;
    http_reply reply;
    while ((reply = put_numbered(stored)).status == 201 && stored < 1000) {
        http_reply_free(&reply);
        stored++;
    }
    expect_refusal(reply, 507, "storage_full", in_detail);
    cr_assert_gt(stored, 0);
    expect_rows("/big", stored * NUMBERED_ROWS);
    return stored;
}

Test(space, the_quota_holds_and_deleting_frees_it)
{
    start(STRINGS("--max-storage-bytes", "1000000"));
    unsigned stored = fill("--max-storage-bytes");
    cr_expect_leq(query_store("SELECT sum(bytes) FROM runs"), 1000000);
    expect_status(put_numbered(0), 200); /* a retry */

    expect_status(delete_run("/big"), 204);
    cr_expect_lt(status_of(store_path, "").st_size + status_of(store_path, "-wal").st_size, 100000);
    cr_expect_eq(fill("--max-storage-bytes"), stored);
}

Test(space, a_full_disk_refuses_batches_and_lets_a_run_be_deleted)
{
    use_small_disk();
    start(nullptr);
    store("/small/batches/1", TWO_ROWS);
    unsigned stored = fill("disk");
    cr_expect_gt(stored, 70); /* of 60 kB each */
    expect_status(delete_run("/big"), 204);
    cr_expect_geq(fill("disk"), stored - 1);
    expect_rows("/small", 2);
}

/* A limit on file sizes fails a write part of the way through, as a disk that fills does. */
Test(space, a_failed_write_loses_nothing)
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
    expect_rows("/big", (stored + 1) * NUMBERED_ROWS);
}

/* ---- Another program fills the disk --------------------------------------------------------- */

static char filler_path[64];

static void fill_disk()
{
    static const char page[4096];
    snprintf(filler_path, sizeof filler_path, "%s/filler", scratch);
    int file = open(filler_path, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    while (write(file, page, sizeof page) > 0)
        continue;
    cr_assert_eq(errno, ENOSPC);
    close(file);
}

static size_t free_bytes()
{
    struct statvfs disk;
    cr_assert_eq(statvfs(scratch, &disk), 0);
    return disk.f_bavail * disk.f_frsize;
}

static size_t listed_runs()
{
    http_reply reply = get("");
    cr_assert_eq(reply.status, 200, "%s", reply.body);
    size_t count = json_array_size(http_json(&reply, "runs"));
    http_reply_free(&reply);
    return count;
}

/* `interrupt` ends the server before the disk fills, unless it is NULL. */
static void expect_reading_and_deleting(void (*interrupt)())
{
    use_small_disk();
    start(nullptr);
    store("/small/batches/1", TWO_ROWS);
    store("/other/batches/1", TWO_ROWS);
    for (unsigned i = 0; i < 20; i++)
        expect_status(put_numbered(i), 201);
    if (interrupt) {
        interrupt();
        start(nullptr);
    }
    fill_disk();

    cr_expect_eq(listed_runs(), 3);
    expect_rows("/big", 20 * NUMBERED_ROWS);
    expect_status(delete_run("/other"), 204);
    fill_disk();
    expect_refusal(put_numbered(20), 507, "storage_full", "disk");
    expect_status(delete_run("/big"), 204);
    cr_expect_gt(free_bytes(), 1000000);
    cr_expect_eq(listed_runs(), 1);
    expect_status(put_numbered(0), 201);
    expect_rows("/small", 2);
}

Test(space, runs_can_be_read_and_deleted_when_the_disk_fills)
{
    expect_reading_and_deleting(nullptr);
}

Test(space, runs_can_be_read_and_deleted_on_a_full_disk_after_a_restart)
{
    expect_reading_and_deleting(stop);
}

Test(space, runs_can_be_read_and_deleted_on_a_full_disk_after_a_crash)
{
    expect_reading_and_deleting(crash);
}

Test(space, batches_can_be_deleted_when_the_disk_fills)
{
    use_small_disk();
    start(nullptr);
    for (unsigned i = 0; i < 40; i++)
        expect_status(put_numbered(i), 201);
    store("/big/batches/later?time=now%2B2d", TWO_ROWS);
    fill_disk();
    expect_status(delete_run("/big/batches/0"), 204);
    fill_disk();
    expect_status(delete_run("/big/batches?to=now%2B1d"), 200);
    cr_expect_gt(free_bytes(), 2000000);
    expect_rows("/big", 2);
}

/* The first release kept no reserve, so not one page can be written. */
static void delete_from_format_1_on_a_full_disk()
{
    use_small_disk();
    install_sample(1);
    start(nullptr);
    fill_disk();
    expect_format_1_runs();
    expect_refusal(put("/floats/batches/3", TWO_ROWS), 507, "storage_full", "disk");
    expect_status(delete_run("/absent"), 404);
    expect_status(delete_run("/floats"), 204);
    expect_status(delete_run("/floats"), 404);
    expect_status(delete_run("/named"), 204);
    cr_expect_eq(listed_runs(), 2);
}

Test(space, format_1_can_be_read_and_deleted_with_no_byte_free)
{
    delete_from_format_1_on_a_full_disk();
    crash();
    start(nullptr);
    expect_status(get("/floats"), 404);
    expect_rows("/multilabel", 2);

    remove(filler_path);
    expect_status(get("/floats"), 404);
    store("/floats/batches/1", TWO_ROWS);
    expect_rows("/floats", 2);
    cr_expect_eq(query_store("SELECT count(*) FROM runs"), 3);
}

Test(space, a_backup_lacks_the_runs_that_were_deleted_on_a_full_disk)
{
    delete_from_format_1_on_a_full_disk();
    char copy[] = "/tmp/cutline-backup-XXXXXX";
    close(mkstemp(copy));
    char *output;
    int status = cutline_run(STRINGS("backup", copy, "--data-dir", data_dir), &output);
    cr_expect_eq(status, 0, "%s", output);
    free(output);
    bytes content = read_file(copy);
    remove(copy);

    remove(filler_path);
    install_store(content);
    free(content.data);
    start(nullptr);
    cr_expect_eq(listed_runs(), 2);
}
