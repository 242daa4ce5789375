/* Packed batches, which may come from anyone. */
#include "api/batches/condense.h"
#include "api/batches/packed.h"
#include "api/evaluator.h"
#include "tests/api/exchange.h"

#include <stdcountof.h>
#include <stdlib.h>

static const char *const BODIES[] = {
    "y,score,weights,groups,note\n0,0.1,1,a,x\n0,0.4,2,b,x\n1,0.35,1,a,x\n1,0.8,0.5,b,x\n",
    "y,pred\na,a\na,a\nb,a\na,a\nb,b\nb,b\nb,b\na,a\n-100,a\n-100,a\nb,b\na,a\na,a\nb,b\n"};

typedef struct packed {
    char bytes[1024];
    size_t length;
} packed;

static packed pack(const char *body)
{
    limits bounds = limits_default();
    context ctx = {.limits = &bounds};
    evaluator *job = evaluator_open(&ctx, (evaluator_setup){});
    table *batch = evaluator_table(job);
    manifest described;
    cr_assert(evaluator_begin_body(job, "text/csv", nullptr) &&
              evaluator_feed(job, body, strlen(body)) && evaluator_end_body(job) &&
              table_condense(&ctx, batch) &&
              manifest_make(&ctx, batch, (manifest_setup){.unchecked = true}, &described));
    packed made = {.length = packed_length(&described)};
    cr_assert_leq(made.length, sizeof made.bytes);
    packed_write(&described, batch, made.bytes);
    manifest_free(&ctx, &described);
    evaluator_close(job);
    return made;
}

/* The report, or else the problem's code. It lasts until the next call. */
static const char *reply_to(const packed *body, cutline_runtime runtime)
{
    static char text[1 << 16];
    limits bounds = limits_default();
    context ctx = {.limits = &bounds, .runtime = runtime};
    document out = {.ctx = &ctx};
    size_t half = body->length / 2, length = 0;
    evaluator *job = evaluator_open(&ctx, (evaluator_setup){});
    bool done = job && evaluator_begin_body(job, PACKED_MEDIA_TYPE, nullptr) &&
                evaluator_feed(job, body->bytes, half) &&
                evaluator_feed(job, body->bytes + half, body->length - half) &&
                evaluator_finish(job) && evaluator_write(job, &out);
    for (size_t more;
         done && (more = document_read(&out, text + length, sizeof text - 1 - length));)
        length += more;
    text[length] = '\0';
    document_free(&out);
    evaluator_close(job);
    return done ? text : problem_code(ctx.problem.kind);
}

Test(packed, gives_the_report_of_the_body_that_it_was_made_from)
{
    for (size_t i = 0; i < countof(BODIES); i++) {
        const packed body = pack(BODIES[i]);
        char *expected = send_request(&(exchange){.body = BODIES[i]});
        cr_expect_str_eq(reply_to(&body, (cutline_runtime){}), expected);
        free(expected);
    }
}

Test(packed, one_of_another_length_is_refused)
{
    packed body = pack(BODIES[0]);
    const size_t right = body.length;
    for (body.length = 0; body.length < right + 9; body.length++)
        if (body.length != right)
            cr_assert_str_eq(reply_to(&body, (cutline_runtime){}), "malformed_body");
}

Test(packed, a_cell_that_a_reader_would_refuse_is_refused)
{
    static const double weights[] = {NAN, INFINITY, -1};
    const size_t groups_bytes = 4 * sizeof(uint32_t);
    for (size_t i = 0; i < countof(weights); i++) {
        packed body = pack(BODIES[0]);
        memcpy(body.bytes + body.length - groups_bytes - sizeof(double), &weights[i],
               sizeof(double));
        cr_expect_str_eq(reply_to(&body, (cutline_runtime){}), "malformed_body");
    }
    packed body = pack(BODIES[0]);
    body.bytes[body.length - groups_bytes] = 2; /* of two levels */
    cr_expect_str_eq(reply_to(&body, (cutline_runtime){}), "malformed_body");
}

static void mend_checksum(packed *body, size_t manifest_length)
{
    constexpr size_t START = 16;
    uint32_t crc = checksum(body->bytes + START + sizeof crc, manifest_length - sizeof crc);
    memcpy(body->bytes + START, &crc, sizeof crc);
}

static void expect_refusal_once_mended(packed *body)
{
    uint64_t manifest_length;
    memcpy(&manifest_length, body->bytes + 8, sizeof manifest_length);
    mend_checksum(body, manifest_length);
    cr_expect_str_eq(reply_to(body, (cutline_runtime){}), "malformed_body");
}

Test(packed, groups_that_a_reader_could_not_give_are_refused)
{
    packed body = pack(BODIES[0]);
    char *levels = memmem(body.bytes, body.length, "\0a\0b", 4);
    cr_assert(levels);
    levels[1] = ' ';
    expect_refusal_once_mended(&body);

    /* Two names for the one column, which is the fourth. */
    body = pack(BODIES[0]);
    char *header = body.bytes + 16,
         *groups = header + sizeof(manifest_header) + 3 * sizeof(column_header);
    header[offsetof(manifest_header, ignored_count)]--;
    groups[offsetof(column_header, source_count)]++;
    expect_refusal_once_mended(&body);
}

Test(packed, a_time_that_is_no_instant_of_the_calendar_is_refused)
{
    static const double times[] = {-1e14, 2.6e14, 0.5};
    packed body = pack("y,score,times\n0,0.1,2027-01-01\n1,0.4,2027-01-02\n");
    cr_expect_eq(*reply_to(&body, (cutline_runtime){}), '{');
    for (size_t i = 0; i < countof(times); i++) {
        memcpy(body.bytes + body.length - sizeof(double), &times[i], sizeof(double));
        cr_expect_str_eq(reply_to(&body, (cutline_runtime){}), "malformed_body");
    }
}

Test(packed, any_changed_byte_gives_a_report_or_a_refusal_that_blames_the_body)
{
    static const char values[] = {0, 1, 2, 4, 8, 'a', (char)0x7F, (char)0xFF};
    for (size_t i = 0; i < countof(BODIES); i++) {
        const packed whole = pack(BODIES[i]);
        uint64_t manifest_length;
        memcpy(&manifest_length, whole.bytes + 8, sizeof manifest_length);
        for (size_t change = 0; change < whole.length * countof(values); change++) {
            packed body = whole;
            body.bytes[change / countof(values)] = values[change % countof(values)];
            mend_checksum(&body, manifest_length);
            cr_assert_str_neq(reply_to(&body, (cutline_runtime){}), "overloaded", "%zu", change);
        }
    }
}

typedef struct heap {
    long until_failure, live;
} heap;

static void *reallocate(void *state, void *block, size_t size)
{
    heap *counts = state;
    if (size > 0 && counts->until_failure-- == 0)
        return nullptr;
    counts->live += !block - !size;
    if (size > 0)
        return realloc(block, size);
    free(block);
    return nullptr;
}

Test(packed, any_allocation_may_fail)
{
    const packed body = pack(BODIES[1]);
    for (long failing = 0, left = -1; left < 0; failing++) {
        heap counts = {.until_failure = failing};
        const char *reply = reply_to(&body, (cutline_runtime){&counts, .reallocate = reallocate});
        left = counts.until_failure;
        cr_assert(*reply == '{' || (left < 0 && strcmp(reply, "overloaded") == 0), "%s", reply);
        cr_assert_eq(counts.live, 0, "a leak after allocation %ld failed", failing);
    }
}
