/* Formats, compression and streaming of replies. */
#include "server/http/negotiation.h"
#include "tests/http/checks.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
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
