/* A run stores every row, and the rules for labels are applied to its batches taken together. */
#include "tests/runs/fixture.h"

RUNS_SUITE(label_rules);

Test(label_rules, padding_is_skipped_when_the_run_is_read)
{
    store("/r/batches/1", "y,score\n-100,0.9\n");
    store("/r/batches/2", "y,score\n-100,0.9\n0,0.2\n");
    store("/r/batches/3", "y,score\n1,0.7\n");
    expect_report("/r", 3, "", "y,score\n-100,0.9\n-100,0.9\n0,0.2\n1,0.7\n");
    expect_rows("/r", 2);
    expect_rows("/r?ignore_label=none&task=binary&positive=1", 4);
}

Test(label_rules, a_run_keeps_its_ignored_label)
{
    const char *body = "y,score\n255,0.9\n0,0.2\n1,0.7\n";
    expect_refusal(put("/r/batches/1", body), 422, "ambiguous_labels", "ignore_label");
    store("/r/batches/1?ignore_label=255", body);
    store("/r/batches/2", body);
    expect_rows("/r", 4);
    expect_refusal(put("/r/batches/3?ignore_label=0", body), 422, "batch_mismatch", "ignore_label");
}

Test(label_rules, a_void_label_can_be_named_when_the_run_is_read)
{
    store("/r/batches/1", "y,pred\n0,0\n1,1\n");
    store("/r/batches/2", "y,pred\n2,2\n255,1\n");
    expect_refusal(get("/r"), 422, "ambiguous_labels", "ignore_label=255");
    expect_rows("/r?ignore_label=255", 3);
}

Test(label_rules, confidence_shows_only_in_the_whole_run)
{
    const char *whole = "y,pred,score\n1,1,0.7\n0,0,0.9\n";
    store("/r/batches/1", "y,pred,score\n1,1,0.7\n");
    store("/r/batches/2", "y,pred,score\n0,0,0.9\n");
    expect_refusal(get("/r"), 422, "transform_needed", "transform=confidence");
    expect_report("/r?transform=confidence", 2, "?transform=confidence", whole);

    store("/kept/batches/1?transform=confidence", whole);
    expect_report("/kept", 1, "?transform=confidence", whole);
    expect_refusal(put("/kept/batches/2", "y,pred,score\n1,1,70\n"), 422, "invalid_value",
                   "[0, 1]");
    expect_refusal(put("/other/batches/1?transform=confidence", TWO_ROWS), 400, "invalid_option",
                   "a prediction");
}

Test(label_rules, a_batch_is_read_with_the_task_and_classes_of_its_run)
{
    store("/sentences/batches/1?task=multiclass",
          "{\"y\":[[\"O\",\"PER\"],[\"O\"]],\"pred\":[[\"O\",\"O\"],[\"O\"]]}");
    store("/sentences/batches/2", "{\"y\":[\"O\",\"PER\"],\"pred\":[\"O\",\"PER\"]}");
    store("/sentences/batches/3",
          "{\"y\":[[\"PER\"],[\"O\",\"O\"]],\"pred\":[[\"O\"],[\"O\",\"O\"]]}");
    expect_rows("/sentences", 8);

    const char *sets = "{\"y\":[[\"b\"],[\"a\",\"b\"]],\"score\":[[0.1,0.9],[0.8,0.7]]}";
    store("/sets/batches/1?task=multilabel&classes=a,b", sets);
    store("/sets/batches/2", sets);
    start(nullptr);
    store("/sets/batches/3", sets);
    expect_rows("/sets", 6);
    expect_refusal(put("/sets/batches/4", "{\"classes\":[\"b\",\"a\"]}"), 422, "batch_mismatch",
                   "classes");

    const char *regions = "y,pred\nNA,NA\nEU,NA\n";
    store("/regions/batches/1?classes=EU,NA", regions);
    store("/regions/batches/2?missing=drop", regions);
    expect_rows("/regions", 4);
}

Test(label_rules, groups_stay_text_across_batches)
{
    store("/r/batches/1", "y,score,groups\n1,0.7,3.10\n0,0.2,7.0\n");
    store("/r/batches/2", "y,score,groups\n1,0.7,3.1\n0,0.2,7\n0,0.1,007\n");
    expect_report("/r", 2, "",
                  "y,score,groups\n1,0.7,3.10\n0,0.2,7\n1,0.7,3.1\n0,0.2,7\n0,0.1,007\n");
}
