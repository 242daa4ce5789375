/* Input past a limit is refused in words that reach the client, and harms no later request. */
#include "tests/http/checks.h"
#include "tests/http/wire.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
#include <unistd.h>
#include <zlib.h>

TestSuite(limits, .timeout = 120);

/* The caller frees it. */
static char *repeated(const char *start, char filler, size_t count, const char *end)
{
    char *text = malloc(strlen(start) + count + strlen(end) + 1);
    char *middle = memset(stpcpy(text, start), filler, count);
    memcpy(middle + count, end, strlen(end) + 1);
    return text;
}

/* As Python's clients do: all of the body goes out before any of the reply is read. */
static http_reply send_then_read(const test_server *server, const char *path, const char *body)
{
    int wire = wire_begin_post(server, path, strlen(body));
    cr_expect(wire_text(wire, body), "the upload was cut off");
    http_reply reply = wire_reply(wire);
    close(wire);
    return reply;
}

Test(limits, refusals_reach_every_kind_of_client)
{
    test_server server = server_start(STRINGS("--max-body-bytes", "1M"));
    char *body = repeated(SMALL_BATCH, ' ', 32 << 20, "");
    const char *const habits[] = {"Expect:", "Expect: 100-continue", "Transfer-Encoding: chunked"};
    for (size_t i = 0; i < countof(habits); i++) {
        http_request request = {.path = EVALUATE, .headers = STRINGS(habits[i]), .body = body};
        expect_limit(http_send(&server, request), "--max-body-bytes");
        request.path = "/nowhere";
        expect_problem(http_send(&server, request), 404, "not_found");
    }
    expect_limit(send_then_read(&server, EVALUATE, body), "--max-body-bytes");
    expect_problem(send_then_read(&server, "/nowhere", body), 404, "not_found");
    free(body);
    expect_unharmed(&server);
    server_stop(&server);
}

Test(limits, a_false_content_length_is_refused_without_waiting_for_the_body)
{
    test_server server = server_start(nullptr);
    int wire = wire_begin_post(&server, EVALUATE, 1000000000000);
    expect_limit(wire_reply(wire), "--max-body-bytes");
    close(wire);

    wire = wire_begin_post(&server, EVALUATE, 4000000000);
    wire_text(wire, SMALL_BATCH);
    await_metric(&server, "cutline_requests_in_flight", 2, 2);
    cr_expect(metric(&server, "cutline_memory_used_bytes") < 16 << 20);
    close(wire);

    wire = wire_begin_post(&server, EVALUATE, 20);
    wire_text(wire, SMALL_BATCH);
    expect_problem(wire_reply(wire), 400, "malformed_body");
    close(wire);
    expect_unharmed(&server);
    server_stop(&server);
}

Test(limits, a_gzip_bomb_stops_at_the_decoded_size)
{
    constexpr size_t PLAIN = 16 << 20;
    constexpr size_t PACKED = 256 << 10;
    char *plain = repeated("{\"labels\": [", ' ', PLAIN, "");
    char *packed = malloc(PACKED);
    z_stream stream = {.next_in = (Bytef *)plain,
                       .avail_in = PLAIN,
                       .next_out = (Bytef *)packed,
                       .avail_out = PACKED};
    cr_assert(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_RLE) == Z_OK);
    cr_assert(deflate(&stream, Z_FINISH) == Z_STREAM_END);

    test_server server = server_start(STRINGS("--max-body-bytes", "4M"));
    http_request request = {.path = EVALUATE,
                            .headers = STRINGS("Content-Encoding: gzip"),
                            .body = packed,
                            .length = stream.total_out};
    expect_limit(http_send(&server, request), "--max-body-bytes");
    expect_unharmed(&server);
    server_stop(&server);
    deflateEnd(&stream);
    free(packed);
    free(plain);
}

static char *ids_as_classes(size_t count)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs("label,prediction\n", out);
    for (size_t id = 0; id < count; id++)
        fprintf(out, "id%zu,id%zu\n", id, id);
    fclose(out);
    return text;
}

Test(limits, absurd_requests_are_refused_within_a_small_budget)
{
    test_server server = server_start(STRINGS("--memory-budget", "256M"));

    char *body = repeated("{\"scores\": ", '[', 1000000, "");
    http_reply reply = send_then_read(&server, EVALUATE, body);
    cr_expect(reply.status == 400 || reply.status == 422, "%s", reply.body);
    http_reply_free(&reply);
    free(body);
    expect_unharmed(&server);

    body = repeated("{\"scores\": [0.5], \"labels\": [\"", 'x', 50000000, "\"]}");
    expect_limit(send_then_read(&server, EVALUATE, body), "--max-label-bytes");
    free(body);
    expect_unharmed(&server);

    body = ids_as_classes(500000);
    expect_limit(send_then_read(&server, EVALUATE, body), "--max-classes");
    free(body);
    expect_unharmed(&server);

    expect_limit(http_post(&server, EVALUATE "?bootstrap=1000000000000", SMALL_BATCH),
                 "--max-resamples");
    expect_unharmed(&server);
    server_stop(&server);
}

Test(limits, a_request_that_could_never_fit_is_not_told_to_try_again)
{
    test_server server = server_start(STRINGS("--memory-budget", "16M"));
    char *batch = ladder_batch(1000000);
    expect_limit(http_post(&server, EVALUATE, batch), "--memory-budget");
    free(batch);
    expect_unharmed(&server);
    server_stop(&server);
}

Test(limits, a_connection_too_many_is_told_so_and_may_still_probe)
{
    test_server server = server_start(STRINGS("--max-connections", "2"));
    int held[] = {wire_open(&server), wire_open(&server)};
    http_reply reply = http_post(&server, EVALUATE, SMALL_BATCH);
    cr_expect(strstr(reply.body, "--max-connections"));
    expect_header(&reply, "retry-after", "1");
    expect_header(&reply, "connection", "close");
    expect_problem(reply, 503, "overloaded");
    expect_status(http_get(&server, "/healthz"), 200);
    close(held[0]);
    close(held[1]);
    await_metric(&server, "cutline_connections", 1, 1);
    server_stop(&server);
}
