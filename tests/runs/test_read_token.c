/* --read-token reads runs, and changes none. */
#include "tests/runs/fixture.h"

#include <stdlib.h>
#include <string.h>

TestSuite(read_token, .init = make_scratch, .fini = tear_down, .timeout = 120);

static long status_with(const char *authorization, const char *method, const char *path)
{
    const bool has_body = *method == 'P';
    http_reply reply = http_send(&server, (http_request){.method = method,
                                                         .path = path,
                                                         .headers = STRINGS(authorization),
                                                         .body = has_body ? TWO_ROWS : nullptr});
    const long status = reply.status;
    http_reply_free(&reply);
    return status;
}

Test(read_token, allows_only_reading)
{
    const char *writer = "Authorization: Bearer write", *reader = "Authorization: Bearer read";
    start(STRINGS("--token", "write", "--read-token", "read"));
    cr_assert_eq(status_with(writer, "PUT", "/v1/runs/r/batches/1"), 201);

    static const char *const changes[][2] = {{"PUT", "/v1/runs/r/batches/1"},
                                             {"PUT", "/v1/runs/r/batches/2?keep=1s"},
                                             {"POST", "/v1/runs/r/batches"},
                                             {"DELETE", "/v1/runs/r/batches/1"},
                                             {"DELETE", "/v1/runs/r/batches?to=now%2B1d"},
                                             {"DELETE", "/v1/runs/r"},
                                             {"POST", "/v1/evaluate"},
                                             {}};
    for (size_t i = 0; changes[i][0]; i++)
        cr_expect_eq(status_with(reader, changes[i][0], changes[i][1]), 403, "%s", changes[i][1]);
    cr_expect_eq(query_store("SELECT count(*) FROM batches"), 1);

    for (const char *const *path = STRINGS("/v1/runs?fields=auroc", "/v1/runs/r?step=1d",
                                           "/v1/runs/r/batches", "/metrics");
         *path; path++) {
        cr_expect_eq(status_with(reader, "GET", *path), 200, "%s", *path);
        cr_expect_eq(status_with(writer, "GET", *path), 200);
        cr_expect_eq(status_with("Authorization: Bearer rea", "GET", *path), 401);
        cr_expect_eq(status_with("Authorization:", "GET", *path), 401);
    }
}

Test(read_token, needs_another_token_for_writing)
{
    const char *const *const starts[] = {
        STRINGS("serve", "--port", "0", "--data-dir", data_dir, "--read-token", "same"),
        STRINGS("serve", "--port", "0", "--data-dir", data_dir, "--read-token", "same", "--token",
                "same"),
        nullptr};
    for (size_t i = 0; starts[i]; i++) {
        char *output;
        cr_expect_neq(cutline_run(starts[i], &output), 0);
        cr_expect(strstr(output, "needs a --token"), "%s", output);
        free(output);
    }
}
