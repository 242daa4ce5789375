/* Every storage format opens whole. The first release wrote format-1.db.gz: never make it again. */
#include "tests/runs/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

TestSuite(formats, .init = make_scratch, .fini = tear_down, .timeout = 120);

static int64_t stored_format()
{
    return query_store("PRAGMA user_version");
}

Test(formats, reading_leaves_format_1_as_it_is)
{
    install_sample(1);
    bytes before = read_file(store_path);
    start(nullptr);
    expect_format_1_runs();
    stop();
    expect_unchanged(store_path, before);
}

Test(formats, only_a_stored_batch_upgrades_format_1)
{
    install_sample(1);
    start(nullptr);
    expect_problem(put("/floats/batches/3", "y,score\n2,0.5\n"), 422, "ambiguous_labels");
    expect_status(delete_run("/named"), 204);
    cr_expect_eq(stored_format(), 1);
    store("/new/batches/1", TWO_ROWS);
    cr_expect_eq(stored_format(), 2); /* which the first release refuses */
}

Test(formats, a_run_may_have_batches_of_both_formats)
{
    install_sample(1);
    start(nullptr);
    expect_status(put("/floats/batches/1", TWO_ROWS), 200);
    store("/floats/batches/3", TWO_ROWS);
    expect_problem(put("/floats/batches/4", "y,score\n2,0.5\n"), 422, "ambiguous_labels");
    expect_report("/floats", 3, "",
                  "{\"labels\":[0,1,1,0,0,1],\"scores\":[0.25,0.75,0.9,0.1,0.25,0.75]}");
}

Test(formats, a_batch_keeps_the_time_of_its_arrival)
{
    install_sample(1);
    query_store("UPDATE runs SET updated = 1000");
    start(nullptr);
    int64_t before = time(nullptr);
    expect_status(put("/floats/batches/1", TWO_ROWS), 200);
    store("/floats/batches/new", TWO_ROWS);
    cr_expect_eq(query_store("SELECT count(*) FROM batches WHERE time IS NOT 1000000"), 1);
    int64_t arrival = query_store("SELECT time / 1000 FROM batches WHERE name = 'new'");
    cr_expect(before <= arrival && arrival <= time(nullptr) + 1);
}

/* A kill leaves some start of the log, so each of them is tried. */
Test(formats, an_upgrade_that_is_cut_short_anywhere_loses_nothing)
{
    constexpr size_t HALF_A_FRAME = (8192 + 24) / 2;
    char log_path[96];
    snprintf(log_path, sizeof log_path, "%s-wal", store_path);
    install_sample(1);
    start(nullptr);
    store("/new/batches/1", TWO_ROWS);
    crash();
    bytes file = read_file(store_path), log = read_file(log_path);
    cr_assert_gt(log.length, 8 * HALF_A_FRAME);

    for (size_t lost = 0; lost < log.length; lost += HALF_A_FRAME) {
        install_store(file);
        write_file(log_path, (bytes){log.data, log.length - lost});
        start(nullptr);
        expect_format_1_runs();
        cr_assert_eq(stored_format(), lost ? 1 : 2);
        expect_status(put("/new/batches/1", TWO_ROWS), lost ? 201 : 200);
    }
    free(file.data);
    free(log.data);
}

Test(formats, format_2_can_be_read_and_added_to)
{
    install_sample(2);
    cr_assert_eq(stored_format(), 2);
    start(nullptr);
    expect_format_1_runs();
    expect_report("/2-every-role", 2, "?positive=Poor&missing=drop",
                  "label,score,pred,weights,counts,groups,note\nGood,0.125,Good,0.5,3,é,a\n"
                  "Poor,,Poor,1,1,7,b\nPoor,0.7,Good,2,1,3.1,c\nPoor,0.3,Poor,1.5,2,é,d\n"
                  "Good,0.6,Poor,1,4,3.1,e\n");
    expect_report("/2-named", 2, "?scores=cat,dog,owl&transform=softmax",
                  "y,cat,dog,owl\ncat,2,1,-1\ndog,0,3,1\nowl,1,2,0.5\n");
    expect_rows("/2-timed?from=2020-01-02", 2);
    http_reply list = get("?prefix=2-timed");
    cr_expect_str_eq(http_text(&list, "runs.0.keep"), "12000mo");
    http_reply_free(&list);
    store("/2-predictions/batches/2", "y,pred\nb,b\n");
    expect_report("/2-predictions", 2, "", "y,pred\na,a\nb,a\nc,c\nb,b\n");
}

Test(formats, a_label_that_only_a_dropped_row_had_is_no_class)
{
    start(nullptr);
    store("/r/batches/1?missing=drop&positive=b", "y,score\nx,\na,0.1\nb,0.9\n");
    store("/r/batches/2", "y,score\na,0.2\nb,0.8\n");
    expect_rows("/r", 4);
}
