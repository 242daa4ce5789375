/* The bytes of replies: numbers, escapes, streaming, and the text report. */
#include "api/output/json_syntax.h"
#include "api/output/prose.h"
#include "api/output/writer.h"
#include "tests/api/exchange.h"

#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

#define FOUR "{'labels':[0,0,1,1],'scores':[0.1,0.4,0.35,0.8]}"

static void expect_words(exchange request, const char *words)
{
    char *reply = send_request(&request);
    for (char *at = reply; (at = strchr(at, '\n'));)
        *at = ' ';
    cr_expect(strstr(reply, words), "%s\nlacks %s", reply, words);
    free(reply);
}

#define SAYS(body_, query_, words)                                                                 \
    expect_words((exchange){.body = (body_), .query = (query_)}, words)

Test(output, numbers_are_shortest)
{
    SAYS(FOUR, "cost_ratio=10", "\"recommended\":{\"threshold\":0.35,\"tp\":2,");
    SAYS(FOUR, "", "\"pr\":{\"threshold\":[0.8,0.4,0.35,0.1],");
}

Test(output, strings_are_valid_json_with_no_controls)
{
    context ctx = {};
    document out = {.ctx = &ctx};
    write_json_string(&out, "a\"\\\n\x1b\x7f\xc2\x9b\xe2\x80\xa8 é\xff\xe2\x82");
    cr_expect_str_eq(out.text,
                     "\"a\\\"\\\\\\u000a\\u001b\\u007f\\u009b\\u2028 é\\ufffd\\ufffd\\ufffd\"");
    document_free(&out);
}

Test(output, long_lists_are_streamed_exactly_in_pieces_of_any_size)
{
    enum { COUNT = 9000 };
    static double values[COUNT];
    context ctx = {};
    document whole = {.ctx = &ctx};
    for (size_t i = 0; i < COUNT; i++) {
        const double kinds[] = {(double)(i % 700) / 7, -2.2250738585072014e-308, NAN, 0};
        values[i] = kinds[i % 9 < 4 ? i % 9 : 0];
        document_text(&whole, i ? "," : "[");
        document_number(&whole, values[i]);
    }
    document_text(&whole, "]");

    static const size_t pieces[] = {1, 7, 33, 34, 4096};
    for (size_t i = 0; i < countof(pieces); i++) {
        document out = {.ctx = &ctx}, copy = {.ctx = &ctx};
        document_text(&out, "[");
        document_numbers(&out, values, COUNT);
        document_text(&out, "]");
        cr_expect_eq(out.length, 2, "the list's text is not held");
        char *buffer = malloc(pieces[i]);
        for (size_t length; (length = document_read(&out, buffer, pieces[i]));)
            document_append(&copy, buffer, length);
        cr_expect(strcmp(copy.text, whole.text) == 0, "in pieces of %zu", pieces[i]);
        free(buffer);
        document_free(&out);
        document_free(&copy);
    }
    document_free(&whole);
}

static constexpr size_t ITEMS = 3000;

static void write_item(document *out, const void *values, size_t index)
{
    document_printf(out, "%*zu:[", index % 500 ? 300 : 40000, index);
    document_numbers(out, (const double *)values + index, index % 23);
    document_text(out, "]");
}

static void run_backwards(void * /*context*/, size_t count, context_task *task, void *argument)
{
    while (count--)
        task(argument, count);
}

/* Fails the allocation that brings `*countdown` to 0. */
static void *failing_reallocate(void *countdown, void *block, size_t size)
{
    if (size)
        return --*(size_t *)countdown ? realloc(block, size) : nullptr;
    free(block);
    return nullptr;
}

Test(output, items_that_are_written_apart_join_in_order_or_fail_as_one)
{
    static double values[ITEMS + 23];
    for (size_t i = 0; i < countof(values); i++)
        values[i] = floor((double)i / 3) / 7;
    context plain = {};
    document expected = {.ctx = &plain};
    for (size_t i = 0; i < ITEMS; i++) {
        document_printf(&expected, "%*zu:[", i % 500 ? 300 : 40000, i);
        for (size_t j = 0; j < i % 23; j++) {
            document_append(&expected, ",", j > 0);
            document_number(&expected, values[i + j]);
        }
        document_text(&expected, "]");
    }
    char *found = malloc(expected.length + 1);
    for (size_t failing = 1, left = 0; (ptrdiff_t)left <= 0; failing++) {
        left = failing;
        context ctx = {.runtime = {&left, failing_reallocate, .parallel_for = run_backwards}};
        document out = {.ctx = &ctx};
        document_items(&out, ITEMS, write_item, values);
        cr_assert_eq(out.failed, (ptrdiff_t)left <= 0);
        if (out.failed) {
            cr_assert_eq(ctx.problem.kind, PROBLEM_OVERLOADED);
        } else {
            cr_assert_eq(document_read(&out, found, expected.length + 1), expected.length);
            cr_assert(memcmp(found, expected.text, expected.length) == 0);
        }
        document_free(&out);
    }
    free(found);
    document_free(&expected);
}

Test(output, a_full_curve_holds_every_score)
{
    enum { ROWS = 12000 };
    context ctx = {};
    document body = {.ctx = &ctx};
    document_text(&body, "label,score\n");
    for (int i = 1; i <= ROWS; i++)
        document_printf(&body, "%d,%.17g\n", i % 3 == 0, 1.0 / i);
    json_t *reply =
        send_for_json((exchange){.body = body.text, .query = "max_points=all", .read_size = 999});
    json_t *thresholds = json_at(reply, "curves.pr.threshold");
    cr_assert_eq(json_array_size(thresholds), ROWS);
    size_t exact = 0;
    for (size_t i = 0; i < ROWS; i++)
        exact += json_number_value(json_array_get(thresholds, i)) == 1.0 / (double)(i + 1);
    cr_expect_eq(exact, ROWS);
    json_decref(reply);
    document_free(&body);
}

Test(output, figures_are_rounded_without_misleading)
{
    const struct {
        figure shown;
        const char *wanted;
    } cases[] = {{prose_amount(71202), "71,202"},
                 {prose_amount(-1234567), "-1,234,567"},
                 {prose_amount(999.96), "1,000"},
                 {prose_amount(12.345678), "12.35"},
                 {prose_amount(1e70), "1e+70"},
                 {prose_amount(NAN), "n/a"},
                 {prose_percent(0.784), "78.4%"},
                 {prose_percent(0.9999999), "99.99%"},
                 {prose_percent(1), "100%"},
                 {prose_percent(0.00001), "0.001%"},
                 {prose_rate(2.0 / 3), "0.6667"},
                 {prose_p_value(1e-9), "< 0.0001"},
                 {prose_exact(0.1 + 0.2), "0.30000000000000004"}};
    for (size_t i = 0; i < countof(cases); i++)
        cr_expect_str_eq(cases[i].shown.text, cases[i].wanted);
}

Test(output, text_starts_with_the_decision)
{
    static const char start[] =
        "Call a row positive when its score is at least 0.2.\n"
        "That catches 2 of 2 positives (100%), misses 0 and raises 1 false alarm.\n"
        "It costs 1, which is 9 (90%) less than at the default threshold, 0.5.\n"
        "This is the cheapest cut if a miss costs 10 false alarms. It stays so for every\n"
        "  cost ratio above 1.\n";
    char *text = send_request(&(exchange){.body = FOUR, .query = "format=text&cost_ratio=10"});
    cr_expect(strncmp(text, start, strlen(start)) == 0, "%s", text);
    free(text);
}

Test(output, the_decision_fits_what_was_asked)
{
    SAYS(FOUR, "format=text&cost_ratio=0.1", "if a false alarm costs 10 misses.");
    SAYS(FOUR, "format=text&objective=recall&min_precision=0.6",
         "This cut has the highest recall, with precision of at least 60%.");
    SAYS(FOUR, "format=text&threshold=0.05", "1 (50%) less than at the threshold in use, 0.05.");
    SAYS(FOUR, "format=text&cost_ratio=0.5&min_recall=1", "0.5 (100%) more than at the default");
    SAYS(FOUR, "format=text&transform=sigmoid", "when its probability is at least");
    SAYS(FOUR, "format=text&min_recall=1&max_fpr=0", "No threshold can be recommended");
    SAYS("{'labels':[0,0,1],'scores':[0.9,0.8,0.1]}", "format=text", "Call no row positive.");
    SAYS("{'labels':[0,1],'scores':[0.1,0.9],'weights':[1,2.5]}", "format=text",
         "catches a weight of 2.5 of 2.5");
    SAYS("{'labels':[0,1],'scores':[300,700]}", "format=text",
         "It costs 0. This"); /* none is in use */
    SAYS("{'labels':[0,1,1],'predictions':[0,1,0]}", "format=text",
         "The model, as predicted, catches 1 of 2");
    SAYS("{'labels':[0,1,2,2],'predictions':[0,1,2,1]}", "format=text",
         "gets 75% of the cases right. The class \"2\" is caught least, in 50% of its cases; 50% "
         "are called \"1\".");
}

Test(output, a_warning_that_groups_share_is_said_once)
{
    SAYS("{'labels':[1,0,0,0,0,0],'scores':[0.9,0.1,0.1,0.1,0.1,0.1],'groups':[1,2,3,4,5,6]}",
         "format=text", "Warning (2; 3; 4 and 2 more): No row is positive, so");
}

Test(output, text_lines_up_wide_characters)
{
    SAYS("{'labels':['猫猫','a'],'predictions':['a','a']}", "format=text",
         "True \\ called  a  猫猫 "
         "a              1     0 "
         "猫猫           1     0 ");
}

Test(output, text_carries_no_control_codes)
{
#define NASTY "'x\\u001b[2J\\u009b\\u202e\\r\\n\\ty'"
    exchange requests[] = {
        {.body = "{'labels':[" NASTY ",'b'],'predictions':['b','b'],'groups':[" NASTY ",1]}",
         .query = "format=text"},
        {.body =
             "{'labels':[" NASTY ",'b'],'scores':{" NASTY ":[2,1],'b':[1,2]},'positive':" NASTY "}",
         .query = "format=text",
         .comparing = true}};
    for (size_t i = 0; i < countof(requests); i++) {
        char *reply = send_request(&requests[i]);
        cr_expect(strstr(reply, "x\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD\uFFFDy"), "%s", reply);
        cr_expect(!strpbrk(reply, "\x1b\r\t\x9b\xae"), "%s", reply);
        free(reply);
    }
}

Test(output, a_table_of_groups_has_intervals_and_does_not_repeat_the_batchs_warnings)
{
    char *text = send_request(&(exchange){
        .body = "y,score,groups\n0,1,a\n0,6,a\n1,4,a\n0,3,a\n1,2,a\n1,9,a\n0,1,b\n1,9,b\n",
        .query = "format=text&confidence=0.5"});
    /* DeLong's variance for group a is 2/27, and these are SciPy's beta quartiles. */
    cr_expect(strstr(text, "0.6667  [0.3555, 0.9164]"), "%s", text);
    const char *warning = strstr(text, "not probabilities");
    cr_expect(warning && !strstr(warning + 1, "not probabilities"), "%s", text);
    free(text);
}
