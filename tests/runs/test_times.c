/* The time of a stored row, and reports over ranges of it. */
#include "tests/runs/fixture.h"

#include <string.h>

RUNS_SUITE(times);

static void expect_text(const char *path, const char *expected)
{
    http_reply reply = get(path);
    cr_expect(strstr(reply.body, expected), "%s gives %s", path, reply.body);
    expect_status(reply, 200);
}

Test(times, come_from_the_column_the_option_or_the_arrival)
{
    store("/r/batches/1?time=2020-01-02", TWO_ROWS);
    store("/r/batches/2?time=2020-01-02", "y,score,times\n0,.1,2020-01-01\n1,.9,2020-01-03\n");
    store("/r/batches/3", "y,score\n1,.5\n");
    expect_text("/r?step=1d&to=2020-01-05", "\"rows\":[1,2,1,0]");
    expect_rows("/r?from=now-1h", 1);
    expect_rows("/r", 5);
}

Test(times, of_a_replaced_batch_stay_unless_one_is_given)
{
    store("/r/batches/1?time=2020-01-02", TWO_ROWS);
    expect_status(put("/r/batches/1", "y,score\n1,.5\n"), 200);
    expect_rows("/r?to=2020-01-03", 1);
    expect_status(put("/r/batches/1?time=2020-01-03", TWO_ROWS), 200);
    expect_refusal(get("/r?to=2020-01-03"), 422, "no_rows", "2020-01-03");
    expect_refusal(get("/r?time=now"), 400, "invalid_option", "time");
    expect_refusal(put("/r/batches/2?step=1d", TWO_ROWS), 400, "invalid_option", "step");
}

Test(times, count_the_rows_that_were_sent)
{
    store("/r/batches/1?time=2020-01-02", "y,pred\n1,1\n1,1\n1,1\n1,1\n1,1\n1,1\n1,1\n0,1\n");
    store("/r/batches/2?time=2020-01-01", "y,pred\n1,1\n1,1\n1,1\n1,1\n");
    expect_text("/r?step=1d&fields=metrics.accuracy",
                "\"rows\":[4,8],\"metrics.accuracy\":[1,0.875]");
}

Test(times, in_format_1_are_the_last_change_of_the_run)
{
    install_sample(1);
    query_store("UPDATE runs SET updated = 86400");
    start(nullptr);
    expect_text("/floats?step=1d", "\"time\":[\"1970-01-02T00:00:00Z\"]");
    store("/new/batches/1", TWO_ROWS); /* which upgrades the store */
    expect_text("/floats?step=1d", "\"time\":[\"1970-01-02T00:00:00Z\"]");
}

Test(times, a_step_counts_its_rows_though_none_has_weight)
{
    store("/r/batches/1?time=2020-01-01", "y,score,weights\n0,.1,1\n1,.9,1\n");
    store("/r/batches/2?time=2020-01-02", "y,score,weights\n0,.1,0\n1,.9,0\n1,.8,0\n");
    expect_text("/r?step=1d&fields=auroc", "\"rows\":[2,3],\"auroc\":[1,null]");
    expect_status(get("/r?from=2020-01-02"), 422);
}
