/* Batches that have only labels and predictions are stored as counts, and no report shows it. */
#include "tests/runs/fixture.h"

#include <stdio.h>
#include <string.h>

RUNS_SUITE(condensing);

typedef struct text {
    char bytes[1 << 16];
} text;

/* Appends `rows` rows, each of which ends with `rest`. Some have a label that is ignored. */
static const char *add_rows(text *body, size_t rows, const char *rest)
{
    static const char *const labels[] = {"cat", "dog", "owl", "cat", "-100"};
    size_t length = strlen(body->bytes);
    for (size_t row = 0; row < rows; row++)
        length += (size_t)snprintf(body->bytes + length, sizeof body->bytes - length, "%s,%s%s\n",
                                   labels[row % 5], labels[row % 7 % 3], rest);
    cr_assert_lt(length, sizeof body->bytes);
    return body->bytes;
}

Test(condensing, many_rows_take_few_bytes_and_are_all_counted)
{
    http_reply receipt = put("/r/batches/1", add_rows(&(text){"y,pred\n"}, 5000, ""));
    cr_expect_eq(http_number(&receipt, "rows"), 5000);
    cr_expect_eq(http_number(&receipt, "run_rows"), 5000);
    http_reply_free(&receipt);
    cr_expect_lt(query_store("SELECT sum(length(data)) FROM blocks"), 500);
    expect_report("/r?confidence=0.9", 1, "?confidence=0.9",
                  add_rows(&(text){"y,pred\n"}, 5000, ""));

    expect_status(put("/r/batches/1", add_rows(&(text){"y,pred\n"}, 1000, "")), 200);
    expect_rows("/r", 800);
}

Test(condensing, they_merge_with_small_batches_and_with_counts_that_were_sent)
{
    store("/r/batches/1", add_rows(&(text){"y,pred\n"}, 3, ""));
    store("/r/batches/2", add_rows(&(text){"y,pred,counts\n"}, 10, ",7"));
    store("/r/batches/3", add_rows(&(text){"y,pred\n"}, 900, ""));
    store("/r/batches/4", add_rows(&(text){"y,pred\n"}, 5, ""));
    text all = {"y,pred,counts\n"};
    add_rows(&all, 3, ",1");
    add_rows(&all, 10, ",7");
    add_rows(&all, 900, ",1");
    http_reply stored = get("/r?fields=batches,rows,rows_ignored,metrics,confusion_matrix");
    expect_same_report(stored, 4,
                       http_post(&server,
                                 "/v1/evaluate?fields=rows,rows_ignored,metrics,confusion_matrix",
                                 add_rows(&all, 5, ",1")));
}

Test(condensing, the_limit_on_values_counts_what_is_stored)
{
    start((const char *const[]){"--max-scores", "6000", nullptr});
    store("/r/batches/1", add_rows(&(text){"y,pred\n"}, 5000, ""));
    store("/r/batches/2", add_rows(&(text){"y,pred\n"}, 5000, ""));
    expect_rows("/r", 8000);
}

Test(condensing, a_series_counts_the_rows_that_were_sent)
{
    store("/r/batches/1?time=2027-01-01", add_rows(&(text){"y,pred\n"}, 500, ""));
    store("/r/batches/2?time=2027-01-02", add_rows(&(text){"y,pred\n"}, 5, ""));
    store("/r/batches/3?time=2027-01-02", add_rows(&(text){"y,pred\n"}, 1000, ""));
    http_reply reply = get("/r?step=1d");
    cr_expect_eq(http_number(&reply, "series.rows.0"), 400);
    cr_expect_eq(http_number(&reply, "series.rows.1"), 804);
    http_reply_free(&reply);
    expect_rows("/r?from=2027-01-02", 804);
}
