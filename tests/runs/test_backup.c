/* cutline backup. test_writers.c has it among writers, and test_space.c on a full disk. */
#include "tests/runs/fixture.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void start_in_scratch()
{
    set_up();
    cr_assert_eq(chdir(scratch), 0);
}

TestSuite(backup, .init = start_in_scratch, .fini = tear_down, .timeout = 120);

static void expect_exit(const char *const *arguments, int status, const char *in_output)
{
    char *output;
    cr_expect_eq(cutline_run(arguments, &output), status, "%s", output);
    cr_expect(strstr(output, in_output), "no \"%s\" in %s", in_output, output);
    free(output);
    glob_t found;
    cr_expect_eq(glob("*.partial*", 0, nullptr, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void expect_backup(const char *path, int status, const char *in_output)
{
    expect_exit(STRINGS("backup", path, "--data-dir", data_dir), status, in_output);
}

static void restore(const char *path)
{
    bytes content = read_file(path);
    install_store(content);
    free(content.data);
    start(nullptr);
}

Test(backup, is_private_and_restores_the_runs_as_they_were)
{
    umask(0);
    store("/r/batches/1", TWO_ROWS);
    expect_backup("file:copy.db", 0, "");
    cr_expect_eq(status_of("file:copy.db", "").st_mode & 0777, 0600);
    store("/r/batches/2", TWO_ROWS);

    restore("file:copy.db");
    expect_report("/r", 1, "", TWO_ROWS);
    store("/r/batches/2", TWO_ROWS);
}

Test(backup, takes_a_stopped_store_in_format_1_and_leaves_it_so)
{
    install_sample(1);
    bytes before = read_file(store_path);
    expect_exit(STRINGS("backup", "--data-dir", data_dir, "copy.db"), 0, "");
    expect_unchanged(store_path, before);
    restore("copy.db");
    expect_format_1_runs();
}

Test(backup, replaces_an_earlier_backup_and_nothing_else)
{
    store("/r/batches/1", TWO_ROWS);
    expect_backup("copy.db", 0, "");
    store("/r/batches/2", TWO_ROWS);
    expect_backup("copy.db", 0, "");

    write_file("rows.json", (bytes){TWO_ROWS, strlen(TWO_ROWS)});
    expect_backup("rows.json", 2, "not an earlier backup");
    expect_backup("state", 2, "not an earlier backup");
    expect_backup("state/runs/runs.db", 2, "in use");
    expect_backup("state/runs/runs.db-wal", 2, "backup");
    stop();
    expect_backup("state/runs/runs.db", 2, "in use");
    restore("copy.db");
    expect_rows("/r", 4);
}

Test(backup, of_a_damaged_store_fails_and_keeps_the_earlier_one)
{
    store("/r/batches/1", TWO_ROWS);
    expect_backup("copy.db", 0, "");
    stop();
    bytes earlier = read_file("copy.db"), file = read_file(store_path);
    int64_t page = query_store("SELECT rootpage FROM sqlite_master WHERE name = 'blocks'");
    memset(file.data + (page - 1) * query_store("PRAGMA page_size"), 0xA5, 16);
    write_file(store_path, file);
    free(file.data);
    expect_backup("copy.db", 1, "runs.db is damaged");
    expect_unchanged("copy.db", earlier);
}

Test(backup, says_what_is_wrong)
{
    expect_backup("copy.db", 1, "no stored runs");
    store("/r/batches/1", TWO_ROWS);
    expect_backup("absent/copy.db", 1, "Cannot write absent/copy.db");
    expect_exit(STRINGS("backup"), 2, "Name the backup's file");
    expect_exit(STRINGS("backup", "--data-dir", data_dir), 2, "Name the backup's file");
    expect_exit(STRINGS("backup", "--help"), 0, "To restore");
    cr_expect_neq(access("copy.db", F_OK), 0);
}
