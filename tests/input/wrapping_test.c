/* Content types, charsets, gzip, zstd and forms. */
#include "tests/input/example.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#define CSV "label,score\n1,0.8\n0,0.1\n"
#define PLAIN "labels=1,0 scores=0.8,0.1"
#define BYTES(text) .body = (text), .length = sizeof(text) - 1

Test(content, follows_a_type_that_names_a_format)
{
    CHECK_EXAMPLES(BODY_UNKNOWN, {.body = CSV, PLAIN, .type = "application/x-www-form-urlencoded"},
                   {.body = CSV, PLAIN, .type = "application/vnd.ms-excel"},
                   {.body = "[May]\n" CSV, PLAIN},
                   {.body = "[2024]\n" CSV, PLAIN, .type = "Text/CSV; charset=UTF-8"},
                   {.body = CSV, "!malformed_body", .type = "application/json"},
                   {.body = CSV, "!malformed_body", .type = "application/x-safetensors"},
                   {.body = quoted("{'labels':[1,0],'scores':[1,2]}"),
                    "labels=1|0 scores=1|2",
                    .type = "application/x-ndjson"});
}

Test(content, says_what_a_foreign_file_is)
{
    CHECK_EXAMPLES(
        BODY_UNKNOWN, {BYTES("PK\3\4\24\0\6\0"), .outcome = "!unsupported_format", "workbook"},
        {BYTES("PAR1\25\4\25\0PAR1"), .outcome = "!unsupported_format", "lacks Apache Arrow"},
        {BYTES("PAR1\25\4\25\0"), .outcome = "!malformed_body", "Parquet file ends early"},
        {BYTES("\xFF\xFEy\0,\0"), .outcome = "!unsupported_format", "charset=utf-16"},
        {BYTES("y\0,\0p\0"), .outcome = "!unsupported_format", "UTF-16"},
        {.body = "", "!no_rows", "empty"});
    reading how = {.encoding = "br"};
    char *outcome = read_body(text_span(CSV), &how);
    cr_assert_str_eq(outcome, "!unsupported_format");
    free(outcome);
}

Test(charset, converts_what_is_named)
{
#define UTF16 "\xFF\xFEy\0,\0p\0r\0o\0b\0\n\0\x3D\xD8\0\xDE,\0001\0"
    CHECK_EXAMPLES(
        BODY_UNKNOWN,
        {.body = "y,score\n\xE9\x80,1\n",
         "labels=\xC3\xA9\xE2\x82\xAC scores=1",
         .type = "text/csv; charset=\"windows-1252\""},
        {BYTES(UTF16), .outcome = "labels=\xF0\x9F\x98\x80 scores=1",
         .type = "text/csv;charset=utf-16"},
        {BYTES(UTF16 "x"), .outcome = "!malformed_body", .type = "text/csv;charset=utf-16"},
        {.body = "y,score\n\xE9,1\n", "!malformed_body", .type = "a/b; charset=ascii"},
        {.body = CSV, "!unsupported_format", .type = "text/csv; charset=klingon"},
        {.body = CSV, "!unsupported_format", .type = "text/csv; charset=ascii//IGNORE"});
}

Test(gzip, inflates_whole_members_only)
{
    span header = gzipped(text_span("label,score\n1,0.8\n")), row = gzipped(text_span("0,0.1\n"));
    char joined[256];
    size_t length = header.length + row.length;
    memcpy(mempcpy(joined, header.at, header.length), row.at, row.length);
    CHECK_EXAMPLES(BODY_UNKNOWN, {joined, PLAIN, .length = length},
                   {joined, "!malformed_body", "ends early", .length = length - 1});
    memset(joined + length, 0, 20);
    check_example((example){joined, PLAIN, .length = length + 20}, BODY_UNKNOWN);
    memset(joined + length + 18, 'x', 2);
    check_example((example){joined, "!malformed_body", .length = length + 20}, BODY_UNKNOWN);
    joined[length - 5] ^= 1;
    check_example((example){joined, "!malformed_body", "damaged", .length = length}, BODY_UNKNOWN);
    free((void *)header.at);
    free((void *)row.at);
}

Test(gzip, passes_over_every_part_of_a_header)
{
    constexpr size_t FIXED = 10;
    enum { CHECKSUM = 2, EXTRA = 4, NAME = 8, COMMENT = 16 };
    span packed = gzipped(text_span(CSV));
    for (int flags = 0; flags < 32; flags += 2) {
        char member[256], *at = mempcpy(member, packed.at, FIXED);
        member[3] = (char)flags;
        at = mempcpy(at, "\6\0BC\2\0\0\1", flags & EXTRA ? 8 : 0);
        at = mempcpy(at, "predictions.csv", flags & NAME ? 16 : 0);
        at = mempcpy(at, "a comment", flags & COMMENT ? 10 : 0);
        const uLong checksum = crc32(0, (const Bytef *)member, (uInt)(at - member));
        at = mempcpy(at, &checksum, flags & CHECKSUM ? 2 : 0);
        at = mempcpy(at, packed.at + FIXED, packed.length - FIXED);
        check_example((example){member, PLAIN, .length = (size_t)(at - member)}, BODY_UNKNOWN);
        member[4] ^= 1; /* the time, which only the header's own checksum covers */
        check_example((example){member, flags & CHECKSUM ? "!malformed_body" : PLAIN,
                                .length = (size_t)(at - member)},
                      BODY_UNKNOWN);
    }
    free((void *)packed.at);
}

Test(zstd, decompresses_whole_frames_only)
{
    constexpr char SKIPPABLE[] = "\x50\x2A\x4D\x18\2\0\0\0ab";
    const size_t skipped = sizeof SKIPPABLE - 1;
    const char *parts[] = {"label,score\n1,0.8\n", "0,0.1\n"};
    char joined[256];
    memcpy(joined, SKIPPABLE, skipped);
    size_t length = skipped;
    for (size_t i = 0; i < countof(parts); i++)
        length +=
            ZSTD_compress(joined + length, sizeof joined - length, parts[i], strlen(parts[i]), 1);
    memset(joined + length, 'x', 8);
    CHECK_EXAMPLES(BODY_UNKNOWN, {joined, PLAIN, .length = length},
                   {joined + skipped, PLAIN, .length = length - skipped},
                   {joined, "!malformed_body", "ends early", .length = length - 1},
                   {joined, "!malformed_body", "damaged", .length = length + 8});
}

Test(zstd, refuses_a_frame_that_is_shorter_than_it_says)
{
    constexpr char FRAME[] = "\x28\xB5\x2F\xFD\x20\x92\x91\0\0label,score\n1,0.8\n";
    CHECK_EXAMPLES(BODY_UNKNOWN, {FRAME, "!malformed_body", "damaged", .length = sizeof FRAME - 1});
}

Test(zstd, stops_at_the_decoded_size)
{
    constexpr size_t SPACES = 4 << 20;
    char packed[1024], *plain = memset(malloc(SPACES), ' ', SPACES);
    size_t length = ZSTD_compress(packed, sizeof packed, plain, SPACES, 1);
    cr_assert(!ZSTD_isError(length));
    limits bounds = limits_default();
    bounds.most[LIMIT_body_bytes] = SPACES - 1;
    char *outcome =
        read_body((span){packed, length}, &(reading){.encoding = "zstd", .limits = &bounds});
    cr_assert_str_eq(outcome, "!limit_exceeded");
    free(outcome);
    free(plain);
}

Test(gzip, reports_the_first_of_two_faults)
{
    span packed = gzipped(text_span("PK\3\4 and the rest of a workbook"));
    ((char *)packed.at)[packed.length - 5] ^= 1;
    check_example((example){packed.at, "!unsupported_format", .length = packed.length},
                  BODY_UNKNOWN);
    free((void *)packed.at);
}

/* ISA-L counts such a copy as output, and a reader might quote what was never written. */
Test(gzip, passes_on_nothing_of_a_copy_from_before_the_start)
{
    static const char unsent[] = "a dictionary that the reader does not have";
    char plain[256], member[256] = "\x1F\x8B\x08";
    stpcpy(stpcpy(plain, "\x93NUMPY"), unsent); /* which is refused once 16 bytes have come */
    z_stream stream = {.next_in = (Bytef *)plain,
                       .avail_in = (uInt)strlen(plain),
                       .next_out = (Bytef *)member + 10,
                       .avail_out = 200};
    cr_assert(deflateInit2(&stream, 9, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    deflateSetDictionary(&stream, (const Bytef *)unsent, sizeof unsent - 1);
    cr_assert(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    check_example((example){member, "!malformed_body", "cannot be decoded", .length = 100},
                  BODY_UNKNOWN);
}

Test(gzip, refuses_endless_layers)
{
    span packed = gzipped(text_span(CSV));
    for (int layers = 1; layers <= 4; layers++) {
        check_example((example){packed.at, layers < 4 ? PLAIN : "!unsupported_format",
                                .length = packed.length},
                      BODY_UNKNOWN);
        span inner = packed;
        packed = gzipped(inner);
        free((void *)inner.at);
    }
    free((void *)packed.at);
}

#define FORM .type = "multipart/form-data; boundary=\"x;y\""
#define PART(disposition, content)                                                                 \
    "--x;y\r\nContent-Disposition: form-data; " disposition "\r\n\r\n" content "\r\n"
#define FILE_PART(content) PART("name=\"data\"; filename=\"a;b.csv\"", content)
#define END "--x;y--\r\n"

Test(multipart, takes_one_file_and_options)
{
    CHECK_EXAMPLES(
        BODY_UNKNOWN, {.body = FILE_PART(CSV) END, PLAIN, FORM},
        {.body = "hello\r\n" PART("name=file", CSV) PART("name=cost_ratio", "10") END,
         PLAIN " cost_ratio=10",
         FORM},
        {.body = PART("name=scores", "p") FILE_PART("y,p\r\n--x,1") END,
         "labels=--x scores=1",
         FORM},
        {.body = PART("name=file\r\ncontent-type: text/csv; charset=latin1", "y,prob\n\xE9,1") END,
         "labels=\xC3\xA9 scores=1",
         FORM},
        {.body = FILE_PART(CSV) PART("name=groups", "g") END, "!invalid_option", "first", FORM},
        {.body = FILE_PART(CSV) PART("name=cost_ration", "1") END, "!unknown_option", FORM},
        {.body = FILE_PART(CSV) FILE_PART(CSV) END, "!malformed_body", "two files", FORM},
        {.body = PART("name=seed", "1") END, "!malformed_body", "no file", FORM},
        {.body = FILE_PART(CSV), "!malformed_body", "last boundary", FORM},
        {.body = FILE_PART(CSV) END, "!malformed_body", .type = "multipart/form-data"});
}

Test(multipart, reads_typed_parts_in_the_forms_charset)
{
#define LATIN PART("name=\"_charset_\"", "windows-1252")
    CHECK_EXAMPLES(
        BODY_UNKNOWN, {.body = PART("name=_charset_", "UTF-8") FILE_PART(CSV) END, PLAIN, FORM},
        {.body = FILE_PART(CSV) PART("name=_charset_", "UTF-8") END, PLAIN, FORM},
        {.body = LATIN PART("name=scores", "\xE9") FILE_PART("y,\xC3\xA9\n\xC3\xA9,1") END,
         "labels=\xC3\xA9 scores=1",
         FORM},
        {.body = LATIN PART("name=file", "y,prob\n\xE9,1") END, "labels=\xC3\xA9 scores=1", FORM});
}
