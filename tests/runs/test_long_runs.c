/* A run is read a range at a time, and its steps are cached. Neither may change an answer. */
#include "tests/runs/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

RUNS_SUITE(long_runs);

static constexpr unsigned HOUR = 3600;
static constexpr unsigned DAY = 24 * HOUR;
static constexpr unsigned NEW_YEAR = 1577836800; /* 2020 */

#define HEADER "y,score,groups,times\n"

/* Seeded rows within `seconds` of `first`. */
static void write_rows(FILE *out, unsigned seed, unsigned rows, unsigned first, unsigned seconds)
{
    for (unsigned row = 0; row < rows; row++) {
        const int label = rand_r(&seed) % 3 == 0, score = rand_r(&seed) % 800 + 199 * label;
        const int group = 'a' + rand_r(&seed) % 3;
        fprintf(out, "%d,0.%03d,%c,%u\n", label, score, group,
                first + (unsigned)rand_r(&seed) % seconds);
    }
}

static void store_rows(const char *run, unsigned number, unsigned rows, unsigned first,
                       unsigned seconds)
{
    char path[64];
    snprintf(path, sizeof path, "/v1/runs/%s/batches/%u", run, number);
    bytes body;
    FILE *out = open_memstream(&body.data, &body.length);
    fputs(HEADER, out);
    write_rows(out, number, rows, first, seconds);
    fclose(out);
    expect_status(send_bytes("PUT", path, body), 201);
}

static double counter(const char *name)
{
    http_reply page = http_get(&server, "/metrics");
    char start[64];
    snprintf(start, sizeof start, "\ncutline_%s ", name);
    const char *line = strstr(page.body, start);
    cr_assert(line);
    const double value = strtod(line + strlen(start), nullptr);
    http_reply_free(&page);
    return value;
}

static void expect_as_one_body(const char *run, const char *query, const char *body)
{
    char path[256];
    snprintf(path, sizeof path, "/v1/evaluate?%s", query);
    http_reply direct = http_post(&server, path, body);
    snprintf(path, sizeof path, "/%s?%s", run, query);
    for (int round = 0; round < 2; round++) {
        http_reply stored = get(path);
        cr_assert_eq(stored.status, 200, "%s: %s", path, stored.body);
        json_object_del(stored.json, "batches");
        cr_expect(json_equal(stored.json, direct.json), "%s: %.2000s\nis not\n%.2000s", path,
                  stored.body, direct.body);
        http_reply_free(&stored);
    }
    http_reply_free(&direct);
}

Test(long_runs, give_the_answers_of_one_body_however_the_batches_lie)
{
    static const struct {
        const char *run;
        unsigned apart, seconds;
    } layouts[] = {{"daily", DAY, DAY},       {"gaps", 3 * DAY, HOUR},   {"shifted", DAY, 2 * DAY},
                   {"small", 5 * HOUR, HOUR}, {"shuffled", 0, 20 * DAY}, {}};
    static const char *const queries[] = {"step=1d",
                                          "step=1d&from=2020-01-02T06:00:00Z&to=2020-01-09",
                                          "step=5h&window=2d&from=2020-01-03",
                                          "step=1d&window=1mo&fields=auroc",
                                          "step=2d&window=3h&by=none",
                                          "step=1w&where=groups:b",
                                          "step=1d&from=2019-01-01&to=2019-01-03",
                                          "from=2020-01-02T06:00:00Z&to=2020-01-08T01:00:00Z",
                                          "to=2020-01-04",
                                          nullptr};
    for (size_t i = 0; layouts[i].run; i++) {
        bytes all;
        FILE *out = open_memstream(&all.data, &all.length);
        fputs(HEADER, out);
        for (unsigned number = 0; number < 14; number++) {
            const unsigned rows = 20 + 37 * number % 50, at = NEW_YEAR + number * layouts[i].apart;
            write_rows(out, number, rows, at, layouts[i].seconds);
            store_rows(layouts[i].run, number, rows, at, layouts[i].seconds);
        }
        fclose(out);
        for (const char *const *query = queries; *query; query++)
            expect_as_one_body(layouts[i].run, *query, all.data);
        free(all.data);
    }
}

Test(long_runs, a_part_has_the_classes_of_the_whole)
{
    store("/r/batches/1", "y,pred,times\n0,0,2020-01-01\n1,0,2020-01-01\n");
    store("/r/batches/2", "y,pred,times\n2,3,2020-01-02\n-100,7,2020-01-02\n");
    const char *all = "y,pred,times\n0,0,2020-01-01\n1,0,2020-01-01\n2,3,2020-01-02\n"
                      "-100,7,2020-01-02\n";
    expect_as_one_body("r", "step=1d&fields=default,classes.support", all);

    store("/m/batches/1?time=2020-01-01", "{\"labels\":[[1,0],[0,1]],\"scores\":[[1,0],[0,1]]}");
    store("/m/batches/2?time=2020-01-02", "{\"labels\":[[1,1]],\"scores\":[[1,0]]}");
    http_reply day = get("/m?to=2020-01-02");
    cr_expect_str_eq(http_text(&day, "task"), "multilabel");
    http_reply_free(&day);
}

Test(long_runs, a_prediction_on_an_ignored_row_is_no_class)
{
    store("/r/batches/1?ignore_label=9", "y,score,pred\n0,0.1,0\n9,0.5,4\n1,0.9,1\n");
    store("/r/batches/2", "y,score,pred\n9,0.5,5\n1,0.8,1\n");
    expect_rows("/r?from=2020-01-01", 3);
}

static void expect_computed(const char *path, double stretches)
{
    const double before = counter("cache_misses_total");
    expect_status(get(path), 200);
    cr_expect_eq(counter("cache_misses_total") - before, stretches, "%s", path);
}

Test(long_runs, only_steps_that_changed_are_computed_again)
{
    for (unsigned day = 0; day < 10; day++)
        store_rows("r", day, 50, NEW_YEAR + day * DAY, DAY);
    expect_computed("/r?step=1d", 10);
    expect_computed("/r?step=1d&from=2020-01-03&format=text", 0);
    store_rows("r", 10, 50, NEW_YEAR + 9 * DAY, DAY);
    expect_computed("/r?step=1d", 1);
    expect_status(put("/r/batches/2", HEADER "1,0.5,a,2020-01-03\n"), 200);
    expect_computed("/r?step=1d", 1);
    expect_status(delete_run("/r/batches/10"), 204);
    expect_computed("/r?step=1d", 0);
    expect_computed("/r?step=1d&threshold=0.3", 10);

    http_reply cached = get("/r?step=1d");
    start(nullptr);
    http_reply fresh = get("/r?step=1d");
    cr_expect_str_eq(cached.body, fresh.body);
    http_reply_free(&cached);
    http_reply_free(&fresh);
}

Test(long_runs, cached_steps_count_toward_the_limits)
{
    start(STRINGS("--max-series-scores", "250"));
    for (unsigned day = 0; day < 4; day++)
        store_rows("r", day, 100, NEW_YEAR + day * DAY, DAY);
    expect_status(get("/r?step=12h&to=2020-01-03"), 200);
    expect_status(get("/r?step=12h&from=2020-01-03"), 200);
    expect_refusal(get("/r?step=12h&from=2020-01-01"), 413, "limit_exceeded", "series-scores");
}

Test(long_runs, the_cache_stays_within_its_part_of_the_budget)
{
    start(STRINGS("--memory-budget", "16M"));
    for (unsigned day = 0; day < 30; day++)
        store_rows("r", day, 50, NEW_YEAR + day * DAY, DAY);
    for (int threshold = 10; threshold < 50; threshold++) {
        char path[64];
        snprintf(path, sizeof path, "/r?step=1d&threshold=0.%d", threshold);
        expect_status(get(path), 200);
    }
    cr_expect_gt(counter("cache_bytes"), 500 << 10);
    cr_expect_leq(counter("cache_bytes"), 512 << 10);
}

Test(long_runs, limits_apply_to_the_rows_that_are_read)
{
    start(STRINGS("--max-scores", "250"));
    for (unsigned day = 0; day < 10; day++) {
        store_rows("daily", day, 100, NEW_YEAR + day * DAY, DAY);
        store_rows("shuffled", day, 100, NEW_YEAR, 10 * DAY);
    }
    expect_refusal(get("/daily"), 413, "limit_exceeded", "from, to or step");
    expect_refusal(get("/shuffled?to=2020-01-09"), 413, "limit_exceeded", "--max-scores");
    expect_rows("/daily?from=2020-01-09", 200);
    expect_status(get("/shuffled?from=2020-01-10"), 200);
    expect_status(get("/daily?step=1d"), 200);
    expect_status(get("/shuffled?step=1d"), 200);
}

Test(long_runs, may_outgrow_memory)
{
    constexpr size_t ROWS = 150000;
    start(STRINGS("--memory-budget", "32M"));
    for (unsigned day = 0; day < 40; day++) {
        char path[96];
        snprintf(path, sizeof path, "/v1/runs/r/batches/%u?time=%u", day, NEW_YEAR + day * DAY);
        expect_status(send_bytes("PUT", path, random_tensors(ROWS, 100, day)), 201);
    }
    expect_refusal(get("/r"), 413, "limit_exceeded", "--memory-budget. A long run");
    store("/small/batches/1", TWO_ROWS);
    http_reply list = get("?fields=auroc");
    cr_expect_str_eq(http_text(&list, "runs.0.error.code"), "limit_exceeded", "%s", list.body);
    cr_expect_eq(http_number(&list, "runs.1.auroc"), 1);
    http_reply_free(&list);
    expect_rows("/r?from=2020-01-05&to=2020-01-07", 2 * ROWS);
    http_reply series = get("/r?step=1d");
    cr_expect_eq(http_number(&series, "series.rows.39"), ROWS, "%.300s", series.body);
    http_reply_free(&series);
}

static long status_since(const char *path, const http_reply *earlier)
{
    char held[128];
    snprintf(held, sizeof held, "If-None-Match: %s", http_header(earlier, "etag"));
    http_reply reply = http_send(&server, (http_request){.path = path, .headers = STRINGS(held)});
    const long status = reply.status;
    http_reply_free(&reply);
    return status;
}

Test(long_runs, a_relative_range_keeps_its_tag_only_while_it_keeps_its_rows)
{
    const char *path = "/v1/runs/r?from=now-1d";
    store("/r/batches/new", TWO_ROWS);
    store("/r/batches/old?time=now-86397s", TWO_ROWS);
    http_reply first = http_get(&server, path);
    const bool had_both = http_number(&first, "rows") == 4; /* unless the machine stalled */
    for (int tries = 0; had_both && tries < 200 && status_since(path, &first) == 304; tries++)
        usleep(50000);
    http_reply later = http_get(&server, path);
    cr_expect_eq(http_number(&later, "rows"), 2);
    cr_expect_eq(status_since(path, &first), had_both ? 200 : 304);
    usleep(5000);
    cr_expect_eq(status_since(path, &later), 304);
    http_reply_free(&first);
    http_reply_free(&later);
}
