/* Starting, watching and stopping the server. */
#include "server/http/address.h"
#include "server/monitoring/request_log.h"
#include "tests/http/checks.h"
#include "tests/http/wire.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdcountof.h>
#include <unistd.h>

TestSuite(operation, .timeout = 120);

static void await_refusal_to_connect(const test_server *server)
{
    problem failure;
    for (int wire; (wire = connect_to("127.0.0.1", server->port, 60, &failure)) >= 0; usleep(5000))
        close(wire);
}

/* The interim reply shows that the server has begun the request. */
static int begin_upload(const test_server *server)
{
    static const char go_ahead[] = "HTTP/1.1 100 Continue\r\n\r\n";
    char answer[sizeof go_ahead] = "";
    int wire = wire_open(server);
    dprintf(wire,
            "POST " EVALUATE " HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n"
            "Content-Length: %zu\r\n\r\n",
            strlen(SMALL_BATCH));
    recv(wire, answer, strlen(go_ahead), MSG_WAITALL);
    cr_assert_str_eq(answer, go_ahead);
    return wire;
}

Test(operation, sigterm_lets_requests_finish_and_takes_no_new_ones)
{
    test_server server = server_start(nullptr);
    int idle = wire_open(&server);
    int probe = wire_open(&server);
    int upload = begin_upload(&server);

    kill(server.pid, SIGTERM);
    await_refusal_to_connect(&server);
    wire_text(probe, "GET /readyz HTTP/1.1\r\nHost: x\r\n\r\n");
    expect_problem(wire_reply(probe), 503, "overloaded");
    wire_text(upload, SMALL_BATCH);
    http_reply reply = wire_reply(upload);
    expect_header(&reply, "connection", "close");
    expect_auroc(reply, SMALL_AUROC);
    cr_expect(server_wait(&server) == 0);
    expect_status(wire_reply(idle), 0);
}

Test(operation, a_request_that_outlasts_the_drain_is_cut_short)
{
    test_server server = server_start(STRINGS("--drain-seconds", "1"));
    int upload = begin_upload(&server);
    kill(server.pid, SIGTERM);
    expect_status(wire_reply(upload), 0);
    cr_expect(server_wait(&server) == 1);
}

Test(operation, ipv6_is_served_and_probed)
{
    address bound;
    problem failure;
    int trial = listen_on("::1", 0, &bound, &failure);
    if (trial < 0)
        cr_skip_test("%s", failure.detail);
    close(trial);

    test_server server = server_start(STRINGS("--host", "::1"));
    const char *port = strrchr(server.url, ':') + 1;
    cr_expect(strncmp(server.url, "http://[::1]:", 13) == 0);
    expect_auroc(http_post(&server, EVALUATE, SMALL_BATCH), SMALL_AUROC);
    expect_exit(STRINGS("health", "--host", "::1", "--port", port), 0, "");
    expect_exit(STRINGS("serve", "--host", "::1", "--port", port), 1, "already in use");
    server_stop(&server);
}

/* The line that holds `words`, as a reply so that http_text and http_number can read it. */
static http_reply await_log_line(const test_server *server, const char *words)
{
    for (;; usleep(5000)) {
        http_reply found = {.body = server_output(server, "stdout")};
        char *rest = found.body;
        for (char *line; !found.json && (line = strsep(&rest, "\n")) && rest;)
            if (strstr(line, words))
                cr_assert(found.json = json_loads(line, 0, nullptr), "not JSON: %s", line);
        if (found.json)
            return found;
        http_reply_free(&found);
    }
}

Test(operation, each_request_is_logged_without_its_data_or_token)
{
    test_server server = server_start(STRINGS("--token", "secret"));
    const char *batch = "label,score\nsecret,0.9\nother,0.1\n";
    http_reply answer = http_send(
        &server,
        (http_request){.path = EVALUATE "?positive=secret",
                       .headers = STRINGS("Authorization: Bearer secret", "X-Request-Id: job-7"),
                       .body = batch});
    expect_header(&answer, "x-request-id", "job-7");
    http_reply line = await_log_line(&server, "job-7");
    cr_expect_str_eq(http_text(&line, "client"), "127.0.0.1");
    cr_expect_str_eq(http_text(&line, "method"), "POST");
    cr_expect_str_eq(http_text(&line, "route"), EVALUATE);
    cr_expect(strlen(http_text(&line, "time")) == strlen("2000-01-01T00:00:00.000Z"));
    cr_expect(http_number(&line, "status") == 200 && http_number(&line, "rows") == 2);
    cr_expect(http_number(&line, "bytes_in") == (double)strlen(batch));
    cr_expect(http_number(&line, "bytes_out") == (double)answer.length);
    http_reply_free(&line);
    http_reply_free(&answer);

    answer = http_send(&server, (http_request){.method = "secret\"",
                                               .path = "/secret",
                                               .headers = STRINGS("X-Request-Id: \"secret\x1b")});
    line = await_log_line(&server, http_header(&answer, "x-request-id"));
    cr_expect_str_eq(http_text(&line, "code"), "not_found");
    http_reply_free(&line);
    http_reply_free(&answer);

    char *log = server_output(&server, "stdout");
    cr_expect(!strstr(log, "secret"), "%s", log);
    free(log);
    server_stop(&server);
}

Test(operation, a_log_that_nobody_reads_drops_lines_and_blocks_nothing)
{
    int ends[2];
    cr_assert(pipe(ends) == 0);
    request_log *log = request_log_open(ends[1]);
    size_t dropped = 0;
    for (size_t i = 0; i < 100000; i++)
        dropped += !request_log_add(log, &(outcome){.method = "GET"});
    request_log_close(log);
    cr_expect(dropped > 0 && dropped < 100000);
}

Test(operation, a_log_on_a_non_blocking_pipe_waits_for_its_reader)
{
    constexpr size_t LINES = 5000; /* more than the pipe holds */
    int ends[2];
    cr_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    request_log *log = request_log_open(ends[1]);
    for (size_t i = 0; i < LINES; i++)
        cr_assert(request_log_add(log, &(outcome){.method = "GET", .rows = i}));

    FILE *lines = fdopen(ends[0], "r");
    for (size_t i = 0; i < LINES; i++) {
        http_reply line = {.json = json_loadf(lines, JSON_DISABLE_EOF_CHECK, nullptr)};
        cr_assert(http_number(&line, "rows") == (double)i);
        http_reply_free(&line);
    }
    request_log_close(log);
    fclose(lines);
}

Test(operation, metrics_count_what_was_done)
{
    test_server server = server_start(STRINGS("--memory-budget", "1G", "--log", "off"));
    for (int i = 0; i < 3; i++)
        expect_auroc(http_post(&server, EVALUATE, SMALL_BATCH), SMALL_AUROC);
    expect_problem(http_get(&server, "/nowhere"), 404, "not_found");
    await_metric(&server, "cutline_requests_in_flight", 1, 1);

    const struct {
        const char *sample;
        double value;
    } expected[] = {
        {"cutline_requests_total{method=\"POST\",route=\"/v1/evaluate\",status=\"200\"}", 3},
        {"cutline_requests_total{method=\"other\",route=\"other\",status=\"404\"}", 1},
        {"cutline_request_duration_seconds_count{method=\"POST\",route=\"/v1/evaluate\"}", 3},
        {"cutline_rows_total", 12},
        {"cutline_received_bytes_total", 3 * (sizeof SMALL_BATCH - 1)},
        {"cutline_memory_budget_bytes", 1 << 30},
    };
    for (size_t i = 0; i < countof(expected); i++)
        cr_expect(metric(&server, expected[i].sample) == expected[i].value, "%s",
                  expected[i].sample);

    char *log = server_output(&server, "stdout");
    cr_expect_str_eq(log, "");
    free(log);
    server_stop(&server);
}
