/* The evaluator's ways in and out that a single request does not take. */
#include "api/evaluator.h"
#include "tests/api/exchange.h"

#include <string.h>

static const char TABLE[] = "label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n";

static evaluator *with_table(context *ctx)
{
    evaluator *job = evaluator_open(ctx, (evaluator_setup){});
    cr_assert(job && evaluator_begin_body(job, "text/csv", nullptr) &&
              evaluator_feed(job, TABLE, strlen(TABLE)) && evaluator_end_body(job));
    return job;
}

static void expect_reply_to(document *out, const char *query)
{
    char *expected = send_request(&(exchange){.body = TABLE, .query = query});
    static char found[1 << 16];
    size_t length = 0;
    for (size_t more; (more = document_read(out, found + length, sizeof found - 1 - length));)
        length += more;
    found[length] = '\0';
    cr_expect_str_eq(found, expected, "%s", query);
    free(expected);
    document_free(out);
}

Test(evaluator, writes_one_result_in_several_forms)
{
    limits bounds = limits_default();
    context ctx = {.limits = &bounds};
    evaluator *job = with_table(&ctx);
    document text = {.ctx = &ctx}, plot = {.ctx = &ctx}, json = {.ctx = &ctx};
    cr_assert(evaluator_finish(job) && evaluator_write_as(job, FORMAT_TEXT, PLOT_ROC, &text) &&
              evaluator_write_as(job, FORMAT_SVG, PLOT_PR, &plot) && evaluator_write(job, &json));
    expect_reply_to(&text, "format=text");
    expect_reply_to(&plot, "format=svg&plot=pr");
    expect_reply_to(&json, "");
    evaluator_close(job);
}

Test(evaluator, takes_a_table_in_place_of_a_body)
{
    limits bounds = limits_default();
    context ctx = {.limits = &bounds};
    evaluator *source = with_table(&ctx), *job = evaluator_open(&ctx, (evaluator_setup){});
    *evaluator_table(job) = *evaluator_table(source);
    *evaluator_table(source) = (table){};
    evaluator_close(source);
    document json = {.ctx = &ctx};
    cr_assert(evaluator_finish(job) && evaluator_write(job, &json));
    expect_reply_to(&json, "");
    evaluator_close(job);
}

static void *note_largest(void *largest, void *block, size_t size)
{
    if (size > *(size_t *)largest)
        *(size_t *)largest = size;
    if (size)
        return realloc(block, size);
    free(block);
    return nullptr;
}

static void run_in_turn(void * /*largest*/, size_t count, context_task *task, void *argument)
{
    for (size_t i = 0; i < count; i++)
        task(argument, i);
}

/* Gives the size of the largest block, which holds the scores. */
static size_t read_claiming(size_t rows, uint64_t length)
{
    size_t largest = 0;
    limits bounds = limits_default();
    context ctx = {.limits = &bounds,
                   .runtime = {&largest, note_largest, .parallel_for = run_in_turn}};
    evaluator *job = evaluator_open(&ctx, (evaluator_setup){});
    evaluator_expect_body(job, length);
    bool fed = evaluator_begin_body(job, "text/csv", nullptr) &&
               evaluator_feed(job, "label,score\n", strlen("label,score\n"));
    for (size_t row = 0; row < rows; row += 2)
        fed = fed && evaluator_feed(job, "0,0.125\n1,0.875\n", 16);
    cr_assert(fed && evaluator_end_body(job));
    const table *batch = evaluator_table(job);
    size_t wrong = 0;
    for (size_t row = 0; row < batch->rows; row++)
        wrong += batch->scores.numbers[row] != (row % 2 ? 0.875 : 0.125);
    cr_expect(batch->rows == rows && wrong == 0);
    evaluator_close(job);
    return largest;
}

Test(evaluator, takes_room_by_a_claimed_length_but_does_not_rely_on_it)
{
    constexpr size_t ROWS = 300'000;
    constexpr size_t BYTES = 8 * ROWS;
    cr_expect_leq(read_claiming(ROWS, BYTES), BYTES + BYTES / 8);
    cr_expect_leq(read_claiming(ROWS, 1), 2 * BYTES);
    cr_expect_leq(read_claiming(ROWS, UINT64_MAX), 17 * BYTES);
}
