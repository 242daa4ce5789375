/* Lists of runs with their numbers, and of a run's batches. */
#include "tests/runs/fixture.h"

#include <string.h>

RUNS_SUITE(listing);

#define FOUR_ROWS "y,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n"

static void expect_page(const char *path, const char *list, size_t count, const char *next)
{
    http_reply page = get(path);
    cr_expect_eq(json_array_size(http_json(&page, list)), count, "%s: %s", path, page.body);
    cr_expect_str_eq(http_text(&page, "next"), next);
    expect_status(page, 200);
}

Test(listing, a_prefix_is_plain_text)
{
    for (const char *const *path =
             STRINGS("/a/batches/1", "/a%2F1/batches/1", "/a%2F%C3%A9/batches/1", "/a0/batches/1",
                     "/A%2F1/batches/1", "/_/batches/1");
         *path; path++)
        store(*path, TWO_ROWS);
    expect_page("?prefix=a", "runs", 4, "");
    expect_page("?prefix=a/", "runs", 2, "");
    expect_page("?prefix=a/&limit=1", "runs", 1, "a/1");
    expect_page("?prefix=a/&limit=1&after=a/1", "runs", 1, "");
    expect_page("?prefix=a/&after=A", "runs", 2, "");
    expect_page("?prefix=_", "runs", 1, "");
    expect_page("?prefix=%25", "runs", 0, "");
    expect_page("?prefix=", "runs", 6, "");
}

Test(listing, fields_add_numbers_that_follow_the_run_and_the_options)
{
    store("/a/batches/1?time=2020-01-01", FOUR_ROWS);
    store("/b/batches/1", "y,score\ncat,0.1\ndog,0.4\n");
    for (int round = 0; round < 2; round++) {
        http_reply page = get("?fields=auroc,metrics.recall");
        cr_expect(strstr(page.body, "\"auroc\":0.75,\"metrics.recall\":0.5}"), "%s", page.body);
        cr_expect(json_is_null(http_json(&page, "runs.1.auroc")));
        cr_expect_str_eq(http_text(&page, "runs.1.error.code"), "ambiguous_labels");
        expect_status(page, 200);
    }
    http_reply page = get("?fields=auroc,metrics.recall&threshold=0.2&positive=1");
    cr_expect(strstr(page.body, "\"metrics.recall\":1}"), "%s", page.body);
    http_reply_free(&page);

    store("/a/batches/2", "y,score\n0,0.9\n1,0.2\n");
    page = get("?fields=auroc&from=2021-01-01");
    cr_expect_eq(http_number(&page, "runs.0.auroc"), 0);
    cr_expect_eq(http_number(&page, "runs.0.rows"), 6);
    http_reply_free(&page);
    page = get("?fields=auroc,metrics.recall");
    cr_expect_float_eq(http_number(&page, "runs.0.auroc"), 4.0 / 9, 1e-15);
    http_reply_free(&page);
}

Test(listing, options_that_would_do_nothing_are_refused)
{
    expect_refusal(get("?fields=aurox"), 400, "invalid_option", "auroc");
    expect_refusal(get("?fields=curves.roc"), 400, "invalid_option", "single numbers");
    expect_refusal(get("?threshold=0.2"), 400, "invalid_option", "fields");
    expect_refusal(get("?fields=auroc&step=1d"), 400, "invalid_option", "series");
    expect_refusal(get("?prefx=a"), 400, "unknown_option", "prefix");
}

Test(listing, batches_come_in_pages_with_their_times)
{
    expect_problem(get("/r/batches"), 404, "not_found");
    store("/r/batches/b", "y,score,times\n0,.1,2020-01-03\n1,.9,2020-01-01T08:00:00.5Z\n");
    store("/r/batches/a?time=2020-01-02", FOUR_ROWS);
    store("/r/batches/c", TWO_ROWS);
    http_reply page = get("/r/batches");
    cr_expect_eq(http_number(&page, "batches.0.rows"), 4);
    cr_expect_str_eq(http_text(&page, "batches.0.last"), "2020-01-02T00:00:00Z");
    cr_expect_str_eq(http_text(&page, "batches.1.first"), "2020-01-01T08:00:00.500Z");
    cr_expect_str_eq(http_text(&page, "batches.1.last"), "2020-01-03T00:00:00Z");
    http_reply_free(&page);
    expect_page("/r/batches?limit=2", "batches", 2, "b");
    expect_page("/r/batches?limit=1&after=b", "batches", 1, "");
    expect_refusal(get("/r/batches?to=now"), 400, "unknown_option", "limit");
}
