/* Which batches a run takes. One that it refuses changes nothing. */
#include "tests/runs/fixture.h"

#include <stdcountof.h>
#include <stdio.h>

RUNS_SUITE(label_check);

typedef struct batch {
    const char *query, *body;
} batch;

typedef struct misfit {
    batch first, second;
    long status;
    const char *code, *in_detail;
} misfit;

#define ABC "y,a,b,c,d\n"
#define ONE_HOT "{\"labels\":[[0,1]],\"scores\":[[0.2,0.8]]}"
#define TWO_HOT "{\"labels\":[[1,1]],\"scores\":[[0.2,0.8]]}"
#define THREE_CLASSES "{\"labels\":[0,1,2],\"scores\":[[1,0,0],[0,1,0],[0,0,1]]}"

static http_reply put_batch(size_t run, const char *name, batch sent)
{
    char path[256];
    snprintf(path, sizeof path, "/%zu/batches/%s?%s", run, name, sent.query);
    return put(path, sent.body);
}

static void expect_misfits(const misfit *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        expect_status(put_batch(i, "1", cases[i].first), 201);
        const char *state = "SELECT sum(crc + unicode(revision)) + (SELECT count(*) FROM blocks) + "
                            "(SELECT sum(batches) FROM labels) FROM runs";
        int64_t before = query_store(state);
        expect_refusal(put_batch(i, "2", cases[i].second), cases[i].status, cases[i].code,
                       cases[i].in_detail);
        cr_expect_eq(query_store(state), before, "case %zu changed the store", i);
    }
}

#define EXPECT_MISFITS(cases) expect_misfits(cases, countof(cases))

// clang-format off
Test(label_check, other_columns_are_refused)
{
    static const misfit cases[] = {
        {{"", TWO_ROWS}, {"", "labels,scores,weights\n1,0.5,2\n"},
         422, "batch_mismatch", "has weights"},
        {{"", TWO_ROWS}, {"", "labels,predictions\n1,1\n"}, 422, "batch_mismatch", "no scores"},
        {{"", TWO_ROWS}, {"", THREE_CLASSES}, 422, "batch_mismatch", "width of 3"},
        {{"", THREE_CLASSES}, {"scores=a,b,c", ABC "0,1,0,0,0\n"},
         422, "batch_mismatch", "named columns"},
        {{"scores=a,b,c", ABC "a,1,0,0,0\n"}, {"scores=a,b,d", ABC "a,1,0,0,0\n"},
         422, "batch_mismatch", "\"c\""},
        {{"scores=a,b,c", ABC "0,1,0,0,0\n"}, {"scores=c,b,a", ABC "0,1,0,0,0\n"},
         422, "batch_mismatch", "another order"},
        {{"scores=a,b,c", ABC "x,1,0,0,0\n"}, {"scores=c,b,a", ABC "x,1,0,0,0\n"},
         422, "batch_mismatch", "another order"},
        {{"labels=a,b&scores=c,d", ABC "0,1,1,1,0\n"}, {"labels=a,b&scores=d,c", ABC "0,1,1,1,0\n"},
         422, "batch_mismatch", "another order"},
    };
    EXPECT_MISFITS(cases);
}

Test(label_check, labels_that_contradict_the_run_are_refused)
{
    static const misfit cases[] = {
        {{"", TWO_ROWS}, {"", "y,score\n2,0.5\n"}, 422, "ambiguous_labels", "3 labels"},
        {{"", "y,score\ncat,0.5\n"}, {"", "y,score\nCat,0.5\n"},
         422, "ambiguous_labels", "letter case"},
        {{"classes=a,b", "y,score\na,0.5\n"}, {"", "y,score\nc,0.5\n"},
         422, "unknown_label", "\"c\""},
        {{"classes=a,b", "y,pred\na,b\n"}, {"", "y,pred\na,c\n"}, 422, "unknown_label", "\"c\""},
        {{"positive=a", "y,score\nb,0.5\n"}, {"", "y,score\nc,0.5\n"},
         422, "unknown_label", "positive"},
        {{"", THREE_CLASSES}, {"", "{\"labels\":[3],\"scores\":[[1,0,0]]}"},
         422, "shape_mismatch", "4 classes"},
        {{"scores=a,b,c", ABC "a,1,0,0,0\n"}, {"scores=a,b,c", ABC "d,1,0,0,0\n"},
         422, "ambiguous_labels", "\"d\""},
        {{"", "{\"y\":[\"a\"],\"scores\":[[1,0]]}"},
         {"positive=c", "{\"y\":[\"b\"],\"scores\":[[1,0]]}"}, 422, "shape_mismatch", "3 classes"},
        {{"", TWO_HOT}, {"", "{\"labels\":[[2,0]],\"scores\":[[0.2,0.8]]}"},
         422, "invalid_value", "only 0 and 1"},
        {{"task=multiclass", ONE_HOT}, {"", TWO_HOT}, 422, "invalid_value", "one-hot"},
    };
    EXPECT_MISFITS(cases);
}

Test(label_check, options_are_kept_or_refused)
{
    static const misfit cases[] = {
        {{"positive=1", TWO_ROWS}, {"positive=0", TWO_ROWS}, 422, "batch_mismatch", "positive"},
        {{"classes=0,1", TWO_ROWS}, {"classes=1,0", TWO_ROWS}, 422, "batch_mismatch", "classes"},
        {{"", TWO_ROWS}, {"classes=1,2", "y,score\n1,0.5\n"}, 422, "unknown_label", "\"0\""},
        {{"", TWO_HOT}, {"task=multiclass", ONE_HOT}, 422, "invalid_value", "one-hot"},
        {{"", TWO_ROWS}, {"task=multilabel", TWO_ROWS}, 400, "invalid_option", "multilabel"},
        {{"", TWO_ROWS}, {"transform=softmax", TWO_ROWS}, 400, "invalid_option", "softmax"},
        {{"", TWO_ROWS}, {"cost_ratio=3", TWO_ROWS}, 400, "invalid_option", "cost_ratio"},
        {{"", TWO_ROWS}, {"", "{\"labels\":[1],\"scores\":[1],\"threshold\":0.3}"},
         400, "invalid_option", "threshold"},
    };
    EXPECT_MISFITS(cases);
    expect_refusal(get("/0?groups=fold"), 400, "invalid_option", "groups");
}

Test(label_check, a_run_stays_within_the_limits)
{
    static const misfit cases[] = {
        {{"", "y,pred\na,a\nb,b\n"}, {"", "y,pred\nc,a\nd,a\n"},
         413, "limit_exceeded", "--max-classes"},
        {{"", "y,pred\na,a\nb,b\n"}, {"", "y,pred\na,c\nd,a\n"},
         413, "limit_exceeded", "--max-classes"},
        {{"", "y,score,counts\n0,0,5e15\n"}, {"", "y,score,counts\n1,1,5e15\n"},
         413, "limit_exceeded", "2^53"},
        {{"", "y,score,weights\n0,0,1\n"}, {"", "y,score,weights\n1,1,1e71\n"},
         422, "invalid_value", "1e+54"},
    };
    start(STRINGS("--max-classes", "3"));
    EXPECT_MISFITS(cases);
}
// clang-format on

Test(label_check, what_a_report_can_settle_is_taken)
{
    store("/pair/batches/1", "y,score\nGood,0.2\nPoor,0.9\n");
    expect_problem(get("/pair"), 422, "ambiguous_labels");
    expect_rows("/pair?positive=Poor", 2);

    store("/logits/batches/1", "{\"labels\":[\"x\",\"y\"],\"scores\":[[5,3,0],[0,1,-2]]}");
    expect_rows("/logits?classes=x,y,z&transform=softmax", 2);
}

Test(label_check, what_later_batches_can_settle_is_taken)
{
    store("/rest/batches/1?task=binary&positive=c", "y,score\na,0.2\nb,0.3\n");
    store("/rest/batches/2", "y,score\nc,0.9\n");
    expect_rows("/rest", 3);

    store("/calls/batches/1", "y,pred\na,a\n");
    store("/calls/batches/2", "y,pred\nb,c\n");
    expect_rows("/calls", 2);

    store("/padded/batches/1", "y,score,weights\n-100,0,0\n");
    store("/padded/batches/2", "y,score,weights\n0,0.1,1\n1,0.8,1\n");
    expect_status(get("/padded"), 200);
}

Test(label_check, a_label_leaves_with_its_last_batch)
{
    store("/r/batches/1", "y,score\nyes,0.9\n");
    store("/r/batches/2", "y,score\nmo,0.1\n");
    store("/r/batches/3", "y,score\nmo,0.2\n");
    expect_problem(put("/r/batches/2", "y,score\nno,0.1\n"), 422, "ambiguous_labels");
    expect_status(put("/r/batches/3", "y,score\nyes,0.2\n"), 200);
    expect_status(put("/r/batches/2", "y,score\nno,0.1\n"), 200);
    expect_report("/r", 3, "", "y,score\nyes,0.9\nno,0.1\nyes,0.2\n");
}

Test(label_check, a_refused_first_batch_makes_no_run)
{
    expect_problem(put("/r/batches/1?classes=a,b", TWO_ROWS), 422, "unknown_label");
    expect_problem(get("/r"), 404, "not_found");
}
