/* Requests reach their handler whole, however they are sent. */
#include "tests/http/checks.h"
#include "tests/http/wire.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
#include <unistd.h>

static test_server server;

static void start()
{
    server = server_start(nullptr);
}

TestSuite(requests, .init = start, .timeout = 120);

static void finish()
{
    expect_unharmed(&server);
    server_stop(&server);
}

Test(requests, may_be_split_at_every_byte)
{
    char whole[256];
    size_t length = (size_t)snprintf(whole, sizeof whole,
                                     "POST " EVALUATE " HTTP/1.1\r\nHost: localhost\r\n"
                                     "Content-Length: %zu\r\n\r\n" SMALL_BATCH,
                                     strlen(SMALL_BATCH));
    int wire = wire_open(&server);
    for (size_t cut = 1; cut < length; cut++) {
        wire_send(wire, whole, cut);
        usleep(500);
        wire_send(wire, whole + cut, length - cut);
        expect_auroc(wire_reply(wire), SMALL_AUROC);
    }
    close(wire);
    finish();
}

Test(requests, may_come_in_chunks_of_one_byte)
{
    int wire = wire_open(&server);
    wire_text(wire, "POST " EVALUATE " HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n");
    for (const char *byte = SMALL_BATCH; *byte; byte++)
        dprintf(wire, "1\r\n%c\r\n", *byte);
    wire_text(wire, "0\r\n\r\n");
    expect_auroc(wire_reply(wire), SMALL_AUROC);
    close(wire);
    finish();
}

Test(requests, may_be_large_and_await_100_continue)
{
    char *batch = ladder_batch(400000);
    http_request request = {
        .path = EVALUATE, .headers = STRINGS("Expect: 100-continue"), .body = batch};
    expect_auroc(http_send(&server, request), ladder_auroc(400000));
    free(batch);
    finish();
}

Test(requests, take_options_from_the_query)
{
    const char *const spellings[] = {"1000", "1e+3", "1e%2B3", "1000&&beta=1&"};
    for (size_t i = 0; i < countof(spellings); i++) {
        char path[64];
        snprintf(path, sizeof path, EVALUATE "?cost_ratio=%s", spellings[i]);
        http_reply reply = http_post(&server, path, SMALL_BATCH);
        cr_expect(http_number(&reply, "recommended.cost_ratio") == 1000, "%s", reply.body);
        cr_expect(http_number(&reply, "recommended.threshold") == 0.35);
        http_reply_free(&reply);
    }
    expect_auroc(http_post(&server, EVALUATE "?positive=true+case",
                           "label,score\nother,0.1\ntrue case,0.9\n"),
                 1);
    expect_problem(http_post(&server, EVALUATE "?cost_ration=1", SMALL_BATCH), 400,
                   "unknown_option");
    expect_problem(http_post(&server, EVALUATE "?cost_ratio", SMALL_BATCH), 400, "invalid_option");
    expect_problem(http_post(&server, EVALUATE "?cost_ratio=1%000", SMALL_BATCH), 400,
                   "malformed_request");
    finish();
}

Test(requests, reach_the_comparison)
{
    http_reply reply = http_post(&server, "/v1/compare?scores=old,new",
                                 "label,old,new\n0,0.1,0.1\n0,0.4,0.2\n1,0.35,0.7\n1,0.8,0.9\n");
    cr_expect(http_number(&reply, "pairs.0.auroc_difference") == -0.25, "%s", reply.body);
    http_reply_free(&reply);
    finish();
}

Test(requests, are_routed_by_path_and_method)
{
    expect_status(http_get(&server, "/healthz"), 200);
    expect_status(http_get(&server, "/readyz?any=thing"), 200);
    expect_problem(http_get(&server, "/v1/evaluate/"), 404, "not_found");
    expect_problem(http_get(&server, "/healthz/%2e%2e/\xff"), 404, "not_found");
    expect_problem(http_get(&server, "/healthz%00x"), 400, "malformed_request");

    http_reply reply = http_get(&server, EVALUATE);
    expect_header(&reply, "allow", "POST");
    expect_problem(reply, 405, "method_not_allowed");
    reply = http_post(&server, "/healthz", "x");
    expect_header(&reply, "allow", "GET, HEAD");
    expect_problem(reply, 405, "method_not_allowed");

    reply = http_get(&server, "/openapi.json");
    http_reply head = http_send(&server, (http_request){.method = "HEAD", .path = "/openapi.json"});
    cr_expect(strstr(reply.body, "\"openapi\": \"3.1"));
    cr_expect(head.status == 200 && head.length == 0);
    expect_header(&head, "content-length", http_header(&reply, "content-length"));
    http_reply_free(&head);
    http_reply_free(&reply);
    finish();
}

Test(requests, may_name_a_whole_url)
{
    expect_auroc(http_post(&server, "http://a.example:80" EVALUATE "?beta=2", SMALL_BATCH),
                 SMALL_AUROC);
    expect_problem(http_post(&server, "HTTPS://[::1]" EVALUATE "?b=2", SMALL_BATCH), 400,
                   "unknown_option");
    expect_status(http_get(&server, "http://a.example"), 200);
    expect_status(http_get(&server, "http://a.example?/nowhere"), 200);
    expect_problem(http_get(&server, "ftp://a.example/healthz"), 404, "not_found");

    /* Its host counts, and not the Host header's. */
    expect_status(http_get(&server, "http://localhost:1/v1/runs"), 200);
    expect_problem(http_get(&server, "http://a.example/v1/runs"), 403, "forbidden");
    finish();
}

Test(requests, with_an_unclear_end_are_refused)
{
    const char *const framings[] = {
        "Content-Length: 2\r\nContent-Length: 3",
        "Content-Length: 2\r\nTransfer-Encoding: chunked",
        "Transfer-Encoding: gzip, chunked",
        "Transfer-Encoding: identity",
        "Content-Length : 2",
    };
    for (size_t i = 0; i < countof(framings); i++) {
        int wire = wire_open(&server);
        dprintf(wire, "POST " EVALUATE " HTTP/1.1\r\nHost: x\r\n%s\r\n\r\n{}", framings[i]);
        /* RFC 9112 has 501 for an unknown coding, which libmicrohttpd 1.0 sends by itself. */
        http_reply reply = wire_reply(wire);
        bool unknown_coding = strncmp(framings[i], "Transfer-Encoding", 17) == 0;
        expect_status(reply, unknown_coding && reply.status == 501 ? 501 : 400);
        expect_status(wire_reply(wire), 0);
        close(wire);
    }
    finish();
}

Test(requests, that_are_small_and_refused_leave_the_connection_usable)
{
    int wire = wire_begin_post(&server, "/nowhere", 2);
    wire_text(wire, "{}GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n");
    expect_problem(wire_reply(wire), 404, "not_found");
    expect_status(wire_reply(wire), 200);
    close(wire);
    finish();
}
