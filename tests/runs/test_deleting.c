/* Deleting batches, by name, by time and by `keep`. Nothing else may go with them. */
#include "tests/runs/fixture.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

RUNS_SUITE(deleting);

/* The names of the run's batches, each followed by a space. */
static const char *batches_of(const char *run)
{
    static char names[256];
    char path[64];
    snprintf(path, sizeof path, "/%s/batches", run);
    http_reply reply = get(path);
    cr_assert_eq(reply.status, 200, "%s", reply.body);
    const json_t *listed = http_json(&reply, "batches");
    int length = 0;
    names[0] = '\0';
    for (size_t i = 0; i < json_array_size(listed); i++)
        length += snprintf(names + length, sizeof names - (size_t)length, "%s ",
                           json_string_value(json_object_get(json_array_get(listed, i), "batch")));
    http_reply_free(&reply);
    return names;
}

static void expect_deleted(const char *path, double batches, double rows)
{
    http_reply reply = delete_run(path);
    cr_expect_eq(http_number(&reply, "batches_deleted"), batches, "%s", reply.body);
    cr_expect_eq(http_number(&reply, "rows_deleted"), rows);
    expect_status(reply, 200);
}

Test(deleting, a_batch_leaves_the_run_as_if_it_had_never_come)
{
    store("/r/batches/1", "y,pred\na,a\nb,a\n");
    store("/r/batches/2", "y,pred\nc,c\nc,a\n");
    store("/other/batches/2", TWO_ROWS);
    expect_status(delete_run("/r/batches/2"), 204);
    expect_report("/r", 1, "", "y,pred\na,a\nb,a\n");
    expect_report("/r?from=2020-01-01", 1, "", "y,pred\na,a\nb,a\n");
    expect_refusal(delete_run("/r/batches/2"), 404, "not_found", "no batch \"2\"");
    expect_refusal(delete_run("/none/batches/2"), 404, "not_found", "no run");
    cr_expect_str_eq(batches_of("other"), "2 ");
}

Test(deleting, the_last_batch_leaves_the_run_and_its_options)
{
    store("/r/batches/1?positive=a", "y,score\na,0.9\nb,0.1\n");
    expect_status(delete_run("/r/batches/1"), 204);
    cr_expect_str_eq(batches_of("r"), "");
    expect_refusal(get("/r"), 422, "no_rows", "deleted");
    expect_refusal(get("/r?step=1d"), 422, "no_rows", "deleted");
    store("/r/batches/2", "y,score,weights\na,0.9,1\nc,0.1,2\n");
    expect_report("/r", 1, "?positive=a", "y,score,weights\na,0.9,1\nc,0.1,2\n");
}

Test(deleting, by_time_takes_only_batches_that_lie_wholly_before_it)
{
    store("/r/batches/a?time=2020-01-01T23:59:59.999Z", TWO_ROWS);
    store("/r/batches/b?time=2020-01-02", TWO_ROWS);
    store("/r/batches/c?time=2019-01-01", "y,score,times\n0,.1,2020-01-02\n1,.9,2019-01-01\n");
    store("/r/batches/d", "y,score,times\n0,.1,2019-06-01\n");
    store("/other/batches/a?time=2019-01-01", TWO_ROWS);
    expect_deleted("/r/batches?to=2020-01-02", 2, 3);
    cr_expect_str_eq(batches_of("r"), "b c ");
    cr_expect_str_eq(batches_of("other"), "a ");
    expect_rows("/r", 4);

    const int64_t blocks = query_store("SELECT count(*) FROM blocks");
    expect_deleted("/r/batches?to=2020-01-02", 0, 0);
    cr_expect_eq(query_store("SELECT count(*) FROM blocks"), blocks);
    expect_deleted("/r/batches?to=now-6000mo", 0, 0);
    expect_deleted("/r/batches?to=now-6min", 2, 4);
}

Test(deleting, what_is_not_clearly_asked_is_refused)
{
    expect_problem(delete_run("/r/batches?to=now"), 404, "not_found");
    store("/r/batches/1?time=2020-01-01", TWO_ROWS);
    static const char *const unclear[] = {"/r/batches",
                                          "/r/batches?to=",
                                          "/r/batches?to=20270101",
                                          "/r/batches?to=03/04/2027",
                                          "/r/batches?to=now-6m",
                                          "/r/batches?to=now-6m/d",
                                          "/r/batches?to=now&to=2000-01-01",
                                          "/r/batches?from=2021-01-01&to=now",
                                          "/r/batches?before=now",
                                          "/r/batches/1?to=2000-01-01",
                                          "/r?to=2000-01-01",
                                          nullptr};
    for (const char *const *path = unclear; *path; path++)
        expect_status(delete_run(*path), 400);
    expect_status(delete_run("/r/batches/"), 404);
    cr_expect_str_eq(batches_of("r"), "1 ");
}

static http_reply guarded(const char *path, const char *const *headers)
{
    return http_send(&server, (http_request){.method = "DELETE", .path = path, .headers = headers});
}

Test(deleting, heeds_every_line_of_a_precondition)
{
    store("/r/batches/1", TWO_ROWS);
    store("/r/batches/2", TWO_ROWS);
    http_reply report = get("/r");
    char match[128], none_match[128];
    snprintf(match, sizeof match, "If-Match: %s", http_header(&report, "etag"));
    snprintf(none_match, sizeof none_match, "If-None-Match: %s", http_header(&report, "etag"));
    http_reply_free(&report);
    const char *one = "/v1/runs/r/batches/1", *old = "/v1/runs/r/batches?to=now%2B1d";
    expect_status(guarded(one, STRINGS("If-None-Match: \"x\"", none_match)), 412);
    expect_status(guarded(old, STRINGS("If-None-Match: \"x\"", "If-None-Match: *")), 412);
    expect_status(guarded(one, STRINGS("If-Match: \"x\"", match)), 204);
    expect_status(guarded(old, STRINGS(match)), 412);
    cr_expect_str_eq(batches_of("r"), "2 ");
}

Test(deleting, hands_the_space_back)
{
    for (unsigned number = 0; number < 40; number++)
        expect_status(put_numbered(number), 201);
    expect_deleted("/big/batches?to=now%2B1d", 40, 40 * NUMBERED_ROWS);
    cr_expect_lt(query_store("PRAGMA page_count"), 20);
}

Test(deleting, a_damaged_time_deletes_nothing)
{
    store("/r/batches/1?time=2020-01-01", TWO_ROWS);
    store("/r/batches/2", TWO_ROWS);
    query_store("UPDATE batches SET earliest = 0, latest = 0 WHERE name = '2'");
    expect_refusal(delete_run("/r/batches?to=2021-01-01"), 500, "storage_failed", "damaged");
    expect_refusal(put("/r/batches/3?keep=1d", TWO_ROWS), 500, "storage_failed", "damaged");
    cr_expect_eq(query_store("SELECT count(*) FROM batches"), 2);
}

Test(deleting, from_format_1_keeps_the_other_runs_whole)
{
    install_sample(1);
    start(nullptr);
    cr_expect_str_eq(batches_of("floats"), "1 2 ");
    expect_deleted("/floats/batches?to=2000-01-01", 0, 0);
    cr_expect_eq(query_store("PRAGMA user_version"), 1);
    store("/floats/batches/3", TWO_ROWS);
    expect_status(delete_run("/floats/batches/3"), 204);
    expect_format_1_runs();

    install_sample(1);
    start(nullptr);
    expect_status(delete_run("/floats/batches/1"), 204);
    expect_report("/floats", 1, "", "{\"labels\":[1,0],\"scores\":[0.9,0.1]}");
}

Test(deleting, keep_holds_until_a_batch_gives_another)
{
    store("/r/batches/a?time=now-100d", TWO_ROWS);
    store("/r/batches/b?time=now-80d", TWO_ROWS);
    store("/other/batches/a?time=now-100d", TWO_ROWS);
    store("/r/batches/c", TWO_ROWS);
    cr_expect_str_eq(batches_of("r"), "a b c ");

    http_reply receipt = put("/r/batches/d?keep=90d", TWO_ROWS);
    cr_expect_eq(http_number(&receipt, "batches_expired"), 1);
    cr_expect_eq(http_number(&receipt, "run_rows"), 6);
    expect_status(receipt, 201);
    http_reply list = get("?prefix=r");
    cr_expect_str_eq(http_text(&list, "runs.0.keep"), "90d");
    http_reply_free(&list);

    store("/r/batches/e?time=now-95d", TWO_ROWS);
    expect_status(put("/r/batches/e", TWO_ROWS), 200); /* a batch never expires by its own PUT */
    cr_expect_str_eq(batches_of("r"), "b c d e ");
    store("/r/batches/f", TWO_ROWS);
    cr_expect_str_eq(batches_of("r"), "b c d f ");

    store("/r/batches/g?time=now-95d&keep=forever", TWO_ROWS);
    store("/r/batches/h", TWO_ROWS);
    expect_rows("/r", 12);
    cr_expect_str_eq(batches_of("other"), "a ");
}

Test(deleting, keep_does_nothing_in_a_request_that_is_refused)
{
    store("/r/batches/a?time=now-100d", TWO_ROWS);
    expect_status(put("/r/batches/b?keep=1d", "y,score\n0,0\n1,1\n2,1\n"), 422);
    static const char *const unclear[] = {
        "/r/batches/b?keep=6m", "/r/batches/b?keep=0d",  "/r/batches/b?keep=90",
        "/r/batches/b?keep=",   "/r/batches/b?keep=-1d", nullptr};
    for (const char *const *path = unclear; *path; path++)
        expect_refusal(put(*path, TWO_ROWS), 400, "invalid_option", "keep");
    expect_refusal(get("/r?keep=1d"), 400, "invalid_option", "keep");
    expect_refusal(http_post(&server, "/v1/evaluate?keep=1d", TWO_ROWS), 400, "invalid_option",
                   "keep");
    store("/r/batches/b", TWO_ROWS);
    cr_expect_str_eq(batches_of("r"), "a b ");
}

Test(deleting, keep_makes_room_under_the_quota)
{
    start(STRINGS("--max-storage-bytes", "400K"));
    for (unsigned day = 0; day < 20; day++) {
        char path[96];
        snprintf(path, sizeof path, "/v1/runs/r/batches/%u?keep=1d&time=now-2d", day);
        expect_status(send_bytes("PUT", path, random_tensors(30000, 100, day)), 201);
    }
}

Test(deleting, keep_also_holds_for_a_run_that_gets_no_more_batches)
{
    store("/a/batches/old?time=now-100d", TWO_ROWS);
    store("/idle/batches/new?keep=90d", TWO_ROWS);
    store("/idle/batches/old?time=now-100d", TWO_ROWS);
    store("/b/batches/old?time=now-100d&positive=%22keep%22:&task=binary", TWO_ROWS);
    start(nullptr);
    for (int tries = 0; tries < 1000 && strcmp(batches_of("idle"), "new ") != 0; tries++)
        usleep(10000);
    cr_expect_str_eq(batches_of("idle"), "new ");
    cr_expect_str_eq(batches_of("a"), "old ");
    cr_expect_str_eq(batches_of("b"), "old ");
}
