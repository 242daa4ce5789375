/* If-Match and If-None-Match on a run and its batches. */
#include "tests/runs/fixture.h"

#include <stdio.h>

RUNS_SUITE(preconditions);

#define RUN "/v1/runs/r"
#define THREE_ROWS "y,score\n0,0.1\n1,0.2\n1,0.3\n"

static char tag[80];

static void note_tag()
{
    http_reply reply = get("/r?cost_ratio=2");
    snprintf(tag, sizeof tag, "%s", http_header(&reply, "etag"));
    http_reply_free(&reply);
}

static void expect_guarded(const char *method, const char *path, const char *name,
                           const char *value, long status)
{
    char header[256];
    snprintf(header, sizeof header, "%s: %s", name, value);
    const char *body = method[0] == 'P' ? THREE_ROWS : nullptr;
    http_reply reply =
        http_send(&server, (http_request){method, path, STRINGS(header), .body = body});
    if (status == 412)
        expect_refusal(reply, status, "precondition_failed", name);
    else
        expect_status(reply, status);
}

Test(preconditions, a_star_asks_whether_the_target_exists)
{
    expect_guarded("PUT", RUN "/batches/1", "If-Match", "*", 412);
    expect_guarded("POST", RUN "/batches", "If-Match", "*", 412);
    expect_guarded("DELETE", RUN, "If-Match", "*", 404);
    expect_status(get("/r"), 404);

    store("/r/batches/1", TWO_ROWS);
    expect_guarded("PUT", RUN "/batches/1", "If-None-Match", "*", 412);
    expect_guarded("PUT", RUN "/batches/2", "If-Match", "*", 412);
    expect_guarded("POST", RUN "/batches", "If-None-Match", "*", 412);
    expect_guarded("DELETE", RUN, "If-None-Match", "*", 412);
    expect_rows("/r", 2);

    expect_guarded("PUT", RUN "/batches/2", "If-None-Match", "*", 201);
    expect_guarded("PUT", RUN "/batches/1", "If-Match", "*", 200);
    expect_rows("/r", 6);
    expect_guarded("DELETE", RUN, "If-Match", "*", 204);
}

Test(preconditions, a_tag_holds_until_the_run_changes)
{
    expect_guarded("PUT", RUN "/batches/1", "If-Match", "\"other\"", 412);
    store("/r/batches/1", TWO_ROWS);
    note_tag();
    expect_guarded("PUT", RUN "/batches/1", "If-None-Match", tag, 412);
    expect_guarded("DELETE", RUN, "If-None-Match", tag, 412);
    expect_guarded("GET", RUN, "If-Match", tag, 200);
    expect_guarded("PUT", RUN "/batches/2", "If-Match", tag, 201);

    expect_guarded("PUT", RUN "/batches/1", "If-Match", tag, 412);
    expect_guarded("POST", RUN "/batches", "If-Match", tag, 412);
    expect_guarded("DELETE", RUN, "If-Match", tag, 412);
    expect_guarded("GET", RUN, "If-Match", tag, 412);
    expect_rows("/r", 5);

    expect_guarded("PUT", RUN "/batches/1", "If-None-Match", tag, 200);
    note_tag();
    char list[128];
    snprintf(list, sizeof list, "\"other\", %s", tag);
    expect_guarded("DELETE", RUN, "If-Match", list, 204);

    store("/r/batches/1", TWO_ROWS); /* a new run of the same name */
    expect_guarded("DELETE", RUN, "If-Match", tag, 412);
}
