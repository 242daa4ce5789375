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
