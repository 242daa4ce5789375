/* Formats, compression and streaming of replies. */
#include "server/http/negotiation.h"
#include "tests/http/checks.h"
#include "tests/http/wire.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zlib.h>

TestSuite(replies, .timeout = 120);

static http_reply post_with(const test_server *server, const char *path, const char *header,
                            const char *body)
{
    return http_send(server,
                     (http_request){.path = path, .headers = STRINGS(header), .body = body});
}

Test(replies, come_in_the_format_that_is_asked_for)
{
    const struct {
        const char *path, *accept, *type;
        bool markup;
    } cases[] = {
        {EVALUATE, "Accept:", "application/json", false},
        {EVALUATE, "Accept: application/json, text/plain, */*", "application/json", false},
        {EVALUATE, "Accept: video/mp4", "application/json", false},
        {EVALUATE, "Accept: text/plain, */*", "text/plain", false},
        {EVALUATE, "Accept: application/json;q=0.5, TEXT/HTML", "text/html", true},
        {EVALUATE, "Accept: text/*, text/plain; q=0", "text/html", true},
        /* Two of Java's defaults, and then a browser's. */
        {EVALUATE, "Accept: text/html, image/gif, image/jpeg, */*; q=0.2", "application/json",
         false},
        {EVALUATE, "Accept: text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2",
         "application/json", false},
        {EVALUATE, "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
         "text/html", true},
        {EVALUATE "?plot=pr", "Accept: image/webp,image/*,*/*;q=0.8", "image/svg+xml", true},
        {EVALUATE "?format=json", "Accept: text/html", "application/json", false},
    };
    test_server server = server_start(nullptr);
    for (size_t i = 0; i < countof(cases); i++) {
        http_reply reply = post_with(&server, cases[i].path, cases[i].accept, SMALL_BATCH);
        const char *type = http_header(&reply, "content-type");
        const char *policy = http_header(&reply, "content-security-policy");
        cr_expect(strstr(type, cases[i].type) == type, "%s gave %s", cases[i].accept, type);
        cr_expect(!cases[i].markup || strstr(policy, "default-src 'none'"));
        expect_header(&reply, "x-content-type-options", "nosniff");
        expect_status(reply, 200);
    }
    expect_problem(post_with(&server, EVALUATE, "Accept: text/html", "{"), 400, "malformed_body");
    server_stop(&server);
}

Test(replies, are_compressed_only_where_that_saves_time)
{
    constexpr size_t SMALL = 20000;
    constexpr size_t LARGE = 1000000;
    cr_expect(gzip_is_preferred("gzip, deflate", LARGE, false));
    cr_expect(gzip_is_preferred("*", LARGE, false));
    cr_expect(!gzip_is_preferred("gzip, deflate", LARGE, true));
    cr_expect(!gzip_is_preferred("gzip, deflate", SMALL, false));
    cr_expect(!gzip_is_preferred("br, gzip;q=0", LARGE, false));
    cr_expect(!gzip_is_preferred(nullptr, LARGE, false));
    cr_expect(gzip_is_preferred("gzip, identity;q=0", SMALL, true));
    cr_expect(gzip_is_preferred("gzip, *;q=0", SMALL, true));
}

static void expect_gzip_of(const http_reply *packed, const http_reply *plain)
{
    Bytef *unpacked = malloc(plain->length + 1);
    z_stream stream = {.next_in = (Bytef *)packed->body,
                       .avail_in = (uInt)packed->length,
                       .next_out = unpacked,
                       .avail_out = (uInt)plain->length + 1};
    cr_assert(inflateInit2(&stream, MAX_WBITS + 16) == Z_OK);
    cr_expect(inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0);
    cr_expect(stream.total_out == plain->length && !memcmp(unpacked, plain->body, plain->length));
    cr_expect(packed->length < plain->length);
    inflateEnd(&stream);
    free(unpacked);
}

Test(replies, hold_every_point_whether_streamed_or_compressed)
{
    const char *path = EVALUATE "?max_points=all";
    test_server server = server_start(nullptr);
    for (size_t rows = 4; rows <= 40000; rows *= 100) {
        char *batch = ladder_batch(rows);
        http_reply plain = post_with(&server, path, "Accept-Encoding: gzip", batch);
        http_reply packed = post_with(&server, path, "Accept-Encoding: gzip, identity;q=0", batch);
        cr_expect(json_array_size(http_json(&plain, "curves.roc.fpr")) == rows + 1);
        expect_header(&plain, "transfer-encoding", rows == 40000 ? "chunked" : nullptr);
        expect_header(&plain, "content-encoding", nullptr);
        expect_header(&packed, "content-encoding", "gzip");
        expect_gzip_of(&packed, &plain);
        expect_auroc(plain, ladder_auroc(rows));
        http_reply_free(&packed);
        free(batch);
    }
    expect_unharmed(&server);
    server_stop(&server);
}

#define FULL_REPORT "/v1/runs/r?max_points=all"

static test_server server_with_a_long_report()
{
    test_server server = server_start(nullptr);
    char *batch = ladder_batch(40000);
    expect_status(http_post(&server, "/v1/runs/r/batches", batch), 201);
    free(batch);
    return server;
}

Test(replies, to_a_head_have_the_length_of_a_streamed_body_and_none_of_it)
{
    test_server server = server_with_a_long_report();
    int wire = wire_open(&server);
    const char *const codings[] = {"Accept-Encoding: identity", "Accept-Encoding: gzip, *;q=0"};
    for (size_t i = 0; i < countof(codings); i++) {
        http_reply whole = post_with(&server, FULL_REPORT, codings[i], nullptr);
        expect_header(&whole, "transfer-encoding", "chunked");
        dprintf(wire, "HEAD " FULL_REPORT " HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n", codings[i]);
        http_reply head = wire_head(wire);
        char length[32];
        snprintf(length, sizeof length, "%zu", whole.length);
        expect_header(&head, "content-length", length);
        expect_status(head, 200);
        http_reply_free(&whole);
    }
    wire_text(wire, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    expect_status(wire_reply(wire), 200);
    close(wire);
    expect_unharmed(&server);
    server_stop(&server);
}

Test(replies, that_say_not_modified_have_no_length_and_no_body)
{
    test_server server = server_with_a_long_report();
    int wire = wire_open(&server);
    wire_text(wire, "GET " FULL_REPORT " HTTP/1.1\r\nHost: localhost\r\nIf-None-Match: *\r\n"
                    "Connection: close\r\n\r\n");
    http_reply head = wire_head(wire);
    expect_header(&head, "content-length", nullptr);
    expect_header(&head, "transfer-encoding", nullptr);
    expect_status(head, 304);
    cr_expect(recv(wire, &(char){}, 1, 0) == 0);
    close(wire);
    await_metric(&server,
                 "cutline_requests_total{method=\"GET\",route=\"/v1/runs/{run}\",status=\"304\"}",
                 1, 1);
    server_stop(&server);
}
