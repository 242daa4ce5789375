/* Receipts, ETags, the list, deleting, names, and who may call. */
#include "tests/runs/fixture.h"

#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

RUNS_SUITE(routes);

Test(routes, a_post_gets_a_name_that_a_put_can_replace)
{
    store("/r/batches/1", TWO_ROWS);
    http_reply first = http_post(&server, "/v1/runs/r/batches", TWO_ROWS);
    http_reply second = http_post(&server, "/v1/runs/r/batches", TWO_ROWS);
    cr_expect_str_eq(http_text(&second, "run"), "r");
    cr_expect_str_neq(http_text(&first, "batch"), http_text(&second, "batch"));
    cr_expect_eq(http_number(&second, "rows"), 2);
    cr_expect_eq(http_number(&second, "run_batches"), 3);
    cr_expect_eq(http_number(&second, "run_rows"), 6);

    char path[64];
    snprintf(path, sizeof path, "/r/batches/%s", http_text(&first, "batch"));
    expect_status(put(path, TWO_ROWS), 200);
    expect_status(first, 201);
    expect_status(second, 201);
}

typedef struct condition {
    char header[128];
} condition;

static condition unless_changed(const char *path)
{
    condition made;
    http_reply reply = get(path);
    snprintf(made.header, sizeof made.header, "If-None-Match: \"other\", %s",
             http_header(&reply, "etag"));
    expect_status(reply, 200);
    return made;
}

static http_reply get_with(const char *path, const char *const *headers)
{
    return http_send(&server, (http_request){.path = path, .headers = headers});
}

Test(routes, an_etag_holds_until_the_reply_would_change)
{
    store("/r/batches/1", TWO_ROWS);
    condition held = unless_changed("/r");
    store("/other/batches/1", TWO_ROWS);
    start(nullptr);
    http_reply same = get_with("/v1/runs/r", STRINGS(held.header));
    cr_expect(strstr(held.header, http_header(&same, "etag")));
    cr_expect_eq(same.length, 0);
    expect_status(same, 304);

    expect_status(get_with("/v1/runs/r?cost_ratio=2", STRINGS(held.header)), 200);
    expect_status(get_with("/v1/runs/r", STRINGS(held.header, "Accept: text/html")), 200);

    expect_status(put("/r/batches/1", "{\"labels\":[1,0],\"scores\":[0.25,0.75]}"), 200);
    expect_status(get_with("/v1/runs/r", STRINGS(held.header)), 200);

    expect_status(delete_run("/r"), 204);
    expect_status(get_with("/v1/runs/r", STRINGS(held.header)), 404);
    store("/r/batches/1", "{\"labels\":[0,1],\"scores\":[0.5,0.75]}");
    expect_status(get_with("/v1/runs/r", STRINGS(held.header)), 200);
}

Test(routes, a_304_reads_no_blobs)
{
    store("/r/batches/1", TWO_ROWS);
    condition held = unless_changed("/r");
    query_store("DELETE FROM blocks");
    expect_status(get_with("/v1/runs/r", STRINGS(held.header)), 304);
    expect_problem(get("/r"), 500, "storage_failed");
}

static void expect_page(const char *path, const char *names, const char *next)
{
    http_reply reply = get(path);
    char found[64] = "";
    json_t *runs = http_json(&reply, "runs");
    for (size_t i = 0, length = 0; i < json_array_size(runs); i++)
        length +=
            (size_t)snprintf(found + length, sizeof found - length, "%s",
                             json_string_value(json_object_get(json_array_get(runs, i), "run")));
    cr_expect_str_eq(found, names);
    cr_expect_str_eq(http_text(&reply, "next"), next);
    expect_status(reply, 200);
}

Test(routes, the_list_is_paged_by_name)
{
    expect_page("", "", "");
    const char *paths[] = {"/d/batches/1", "/a/batches/1", "/c/batches/1", "/b/batches/1",
                           "/a/batches/2"};
    for (size_t i = 0; i < countof(paths); i++)
        store(paths[i], TWO_ROWS);
    expect_page("", "abcd", "");
    expect_page("?limit=2", "ab", "b");
    expect_page("?limit=2&after=b", "cd", "");

    http_reply reply = get("");
    cr_expect_eq(http_number(&reply, "runs.0.batches"), 2);
    cr_expect_eq(http_number(&reply, "runs.0.rows"), 4);
    cr_expect_eq(http_number(&reply, "runs.0.bytes") * 5,
                 2.0 * (double)query_store("SELECT sum(length(data)) FROM blocks"));
    struct tm parts = {};
    cr_assert(strptime(http_text(&reply, "runs.0.updated"), "%Y-%m-%dT%H:%M:%SZ", &parts));
    cr_expect_leq(labs(time(nullptr) - timegm(&parts)), 600);
    http_reply_free(&reply);

    expect_problem(get("?limit=0"), 400, "invalid_option");
    expect_problem(get("?limit=1001"), 400, "invalid_option");
    expect_problem(get("?after=a&after=b"), 400, "invalid_option");
    expect_problem(get("?page=2"), 400, "unknown_option");
}

Test(routes, a_deleted_run_leaves_nothing_behind)
{
    expect_problem(delete_run("/r"), 404, "not_found");
    store("/r/batches/1?positive=a", "y,score\na,0.5\n");
    store("/kept/batches/1", TWO_ROWS);
    expect_problem(delete_run("/r?batch=1"), 400, "unknown_option");
    expect_status(delete_run("/r"), 204);
    expect_problem(get("/r"), 404, "not_found");
    expect_problem(delete_run("/r"), 404, "not_found");
    expect_page("", "kept", "");
    expect_report("/kept", 1, "", TWO_ROWS);

    store("/r/batches/1", TWO_ROWS); /* which would not fit the old run */
    expect_status(delete_run("/r"), 204);
    expect_status(delete_run("/kept"), 204);
    cr_expect_eq(
        query_store("SELECT count(*) FROM (SELECT 1 FROM runs UNION ALL SELECT 1 FROM "
                    "batches UNION ALL SELECT 1 FROM blocks UNION ALL SELECT 1 FROM labels)"),
        0);
}

Test(routes, names_are_only_data)
{
#define AWKWARD "/..%2F%27%22%3B--%20%C3%A9%25"
    store(AWKWARD "/batches" AWKWARD, TWO_ROWS);
    store("/007/batches/1", TWO_ROWS);
    store("/7/batches/01", TWO_ROWS);
    store("/7/batches/1", TWO_ROWS);
    expect_page("", "../'\";-- é%0077", "");
    expect_rows(AWKWARD, 2);
    expect_rows("/7", 4);

    char too_long[300];
    snprintf(too_long, sizeof too_long, "/%0256d/batches/1", 0);
    const char *refused[] = {too_long, "/a%0Ab/batches/1", "/r/batches/%FF", "/%2E%2E/batches/1"};
    for (size_t i = 0; i < countof(refused); i++)
        expect_problem(put(refused[i], TWO_ROWS), 400, "malformed_request");
}

/* The same answer on each of the routes. */
static void expect_closed(const char *const *headers, long status, const char *code,
                          const char *in_detail)
{
    const http_request requests[] = {
        {"GET", "/v1/runs", .headers = headers},
        {"GET", "/v1/runs/r", .headers = headers},
        {"DELETE", "/v1/runs/r", .headers = headers},
        {"PUT", "/v1/runs/r/batches/1", headers, .body = TWO_ROWS},
        {"POST", "/v1/runs/r/batches", headers, .body = TWO_ROWS},
    };
    for (size_t i = 0; i < countof(requests); i++)
        expect_refusal(http_send(&server, requests[i]), status, code, in_detail);
}

Test(routes, with_no_token_only_local_callers_are_served)
{
    start(STRINGS("--cors-origins", "https://board.example"));
    store("/r/batches/1", TWO_ROWS);
    const char *foreign[] = {"Host: other.example",
                             "Host: localhost.other.example:80",
                             "Host: 127.0.0.1.test",
                             "Host: [2001:db8::1]",
                             "Origin: null",
                             "Origin: https://other.example",
                             "Origin: http://127.0.0.1:1"};
    for (size_t i = 0; i < countof(foreign); i++)
        expect_closed(STRINGS(foreign[i]), 403, "forbidden", "--token");

    expect_status(get_with("/v1/runs/r", STRINGS("Host: [::1]:80")), 200);
    expect_status(get_with("/v1/runs/r", STRINGS("Origin: https://board.example")), 200);
    expect_status(
        get_with("/v1/runs/r", STRINGS("Host: LocalHost:80", "Origin: http://localhost:80")), 200);
}

Test(routes, off_loopback_runs_need_a_token)
{
    start(STRINGS("--host", "0.0.0.0"));
    expect_closed(nullptr, 403, "forbidden", "--token");
    expect_status(http_post(&server, "/v1/evaluate", TWO_ROWS), 200);

    start(STRINGS("--host", "0.0.0.0", "--token", "secret"));
    expect_closed(nullptr, 401, "unauthorized", "token");
    expect_status(get_with("/v1/runs", STRINGS("Authorization: Bearer secret", "Host: a.example")),
                  200);
}

Test(routes, runs_can_be_turned_off)
{
    start(STRINGS("--runs", "off"));
    expect_closed(nullptr, 404, "not_found", "--runs off");
}

Test(routes, the_options_of_a_picture_do_not_concern_its_reference)
{
    store("/now/batches/1", TWO_ROWS);
    store("/then/batches/1", TWO_ROWS);
    expect_status(get("/now?reference=then&format=svg&plot=roc&x_scale=log"), 200);
    expect_status(get("/now?reference=then&format=html&x_scale=log&title=Drift"), 200);
}
