/* Puts one example through every way of reading it. */
#include "tests/input/example.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

static void expect(span body, reading *how, const char *outcome)
{
    char *found = read_body(body, how);
    if (strcmp(found, outcome) != 0)
        cr_assert_fail("%.*s\n  gave %s\n  not  %s\n  piece %zu, window %zu, allocation %zu: %s",
                       (int)body.length, body.at, found, outcome, how->first_piece, how->window,
                       how->failing_allocation, how->problem.detail);
    free(found);
}

/* For tests/fuzz/run, which takes the examples as its seeds. */
static bool save_example(span body)
{
    const char *folder = getenv("CUTLINE_SAVE_EXAMPLES");
    if (!folder)
        return false;
    char path[4096];
    snprintf(path, sizeof path, "%s/%" PRIx64, folder,
             dictionary_hash(0, dictionary_head_of(body.at, body.length), body.at, body.length));
    FILE *out = fopen(path, "wb");
    cr_assert(out && fwrite(body.at, 1, body.length, out) == body.length && fclose(out) == 0);
    return true;
}

void check_example(example given, body_format format)
{
    span body = {given.body, given.length ? given.length : strlen(given.body)};
    if (save_example(body))
        return;
    const reading plain = {.query = given.query, .type = given.type, .comparing = given.comparing};
    reading how = plain;
    expect(body, &how, given.outcome);
    cr_assert(!given.says || strstr(how.problem.detail, given.says), "%s\n  lacks: %s",
              how.problem.detail, given.says);

    for (size_t failing = how.allocations; failing > 0; failing--) {
        how.failing_allocation = failing;
        char *found = read_body(body, &how);
        cr_assert(strncmp(found, "!overloaded", 11) == 0,
                  "%s\n  gave %s when allocation %zu failed", given.body, found, failing);
        free(found);
    }
    for (size_t split = 1; split <= body.length; split++) {
        how = plain;
        how.first_piece = split < body.length ? split : 0;
        how.piece = split == body.length;
        expect(body, &how, given.outcome);
    }
    for (size_t size = 2; format != BODY_UNKNOWN && size <= 2 * body.length + 1; size++) {
        how = plain;
        how.format = format;
        how.window = size / 2;
        how.threads = size % 2;
        expect(body, &how, given.outcome);
    }
}

const char *quoted(const char *text)
{
    static char pool[1 << 16];
    static size_t used;
    cr_assert(used + strlen(text) < sizeof pool);
    const char *start = pool + used;
    for (; *text; text++)
        pool[used++] = (char)(*text == '\'' ? '"' : *text);
    used++;
    return start;
}

span gzipped(span plain)
{
    z_stream stream = {.next_in = (const Bytef *)plain.at, .avail_in = (unsigned)plain.length};
    cr_assert(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    stream.avail_out = (unsigned)deflateBound(&stream, plain.length);
    char *packed = malloc(stream.avail_out);
    stream.next_out = (Bytef *)packed;
    cr_assert(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    return (span){packed, stream.total_out};
}
