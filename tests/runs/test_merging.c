/* A run's report is that of its rows evaluated together. */
#include "tests/runs/fixture.h"

#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

RUNS_SUITE(merging);

Test(merging, batches_of_one_class_give_the_auroc_of_all_rows)
{
    store("/r/batches/a", "{\"labels\":[0,0],\"scores\":[0.1,0.4]}");
    store("/r/batches/b", "{\"labels\":[1,1],\"scores\":[0.35,0.8]}");
    http_reply reply = get("/r");
    cr_expect_eq(http_number(&reply, "auroc"), 0.75); /* 3 of the 4 pairs are in order */
    cr_expect_eq(http_number(&reply, "batches"), 2);
    http_reply_free(&reply);
}

Test(merging, labels_and_groups_are_matched_by_value)
{
    store("/r/batches/1", "labels,scores,groups\n1.0,0.9,b\n0,0.2,a\n");
    store("/r/batches/2", "{\"labels\":[\"0\",1e0,0],\"scores\":[0.6,0.5,0.1],"
                          "\"groups\":[\"caf\\u00e9\",\" a\",\"cafe\\u0301\"]}");
    expect_report("/r", 2, "",
                  "labels,scores,groups\n1,0.9,b\n0,0.2,a\n0,0.6,café\n1,0.5,a\n0,0.1,café\n");
}

Test(merging, floats_and_doubles_mix_in_any_order)
{
    const char *doubles = "{\"labels\":[1,0],\"scores\":[0.1,0.7]}";
    const char *paths[] = {"/v1/runs/r/batches/1", "/v1/runs/r/batches/3"};
    store("/r/batches/2", doubles);
    for (size_t i = 0; i < 2; i++)
        expect_status(send_bytes("PUT", paths[i],
                                 tensors(3, (uint8_t[]){0, 1, 1}, (double[]){0.1, 0.7, 0.5})),
                      201);
    expect_report("/r?max_points=all", 3, "?max_points=all",
                  "{\"labels\":[0,1,1,1,0,0,1,1],\"scores\":[0.10000000149011612,0.699999988079071,"
                  "0.5,0.1,0.7,0.10000000149011612,0.699999988079071,0.5]}");
}

Test(merging, a_batch_of_many_blobs_comes_back_whole)
{
    constexpr size_t ROWS = 700000;
    expect_status(send_bytes("PUT", "/v1/runs/r/batches/1", random_tensors(ROWS, 9000, 1)), 201);
    cr_expect_eq(query_store("SELECT max(length(data)) FROM blocks"), 1 << 20);
    expect_same_report(get("/r"), 1,
                       send_bytes("POST", "/v1/evaluate", random_tensors(ROWS, 9000, 1)));
}

Test(merging, score_rows_gain_their_classes_batch_by_batch)
{
    store("/r/batches/1", "{\"labels\":[3],\"scores\":[[0.2,0.3,0.5]]}");
    store("/r/batches/2", "{\"labels\":[1,2],\"scores\":[[0.6,0.3,0.1],[0.4,0.3,0.3]]}");
    expect_report("/r?top_k=2", 2, "?top_k=2",
                  "{\"labels\":[3,1,2],\"scores\":[[0.2,0.3,0.5],[0.6,0.3,0.1],[0.4,0.3,0.3]]}");
}

Test(merging, named_columns_are_matched_by_name)
{
    store("/r/batches/2?scores=owl,cat,dog", "y,cat,dog,owl\nowl,0.1,0.2,0.7\ncat,0.3,0.6,0.1\n");
    store("/r/batches/1?scores=cat,dog,owl", "y,cat,dog,owl\ndog,0.2,0.5,0.3\n");
    expect_report("/r", 2, "?scores=cat,dog,owl",
                  "y,cat,dog,owl\ndog,0.2,0.5,0.3\nowl,0.1,0.2,0.7\ncat,0.3,0.6,0.1\n");
}

Test(merging, multilabel_columns_move_together)
{
    store("/r/batches/1?labels=a,b,c&scores=x,y,z", "a,b,c,x,y,z\n1,0,0,0.9,0.2,0.4\n");
    store("/r/batches/2?labels=c,a,b&scores=z,x,y",
          "a,b,c,x,y,z\n1,1,0,0.3,0.8,0.6\n0,0,1,0.5,0.1,0.7\n");
    expect_report("/r", 2, "?labels=a,b,c&scores=x,y,z",
                  "a,b,c,x,y,z\n1,0,0,0.9,0.2,0.4\n1,1,0,0.3,0.8,0.6\n0,0,1,0.5,0.1,0.7\n");
}

Test(merging, predictions_weights_counts_and_dropped_rows_add_up)
{
#define HEADER "label,score,pred,weights,counts"
    store("/r/batches/1?missing=drop", HEADER ",id\n1,0.9,1,0.5,3,x\n0,,0,1,1,y\n-100,0,0,0,1,z\n");
    store("/r/batches/2?missing=drop",
          HEADER ",at\n0,0.4,1,2,7,p\nNA,0.1,0,1,1,q\n1,0.3,0,1,2,r\n");
    expect_report("/r", 2, "?missing=drop",
                  HEADER ",id,at\n1,0.9,1,0.5,3,x,\n0,,0,1,1,y,\n-100,0,0,0,1,z,\n"
                         "0,0.4,1,2,7,,p\nNA,0.1,0,1,1,,q\n1,0.3,0,1,2,,r\n");
}

Test(merging, a_repeated_put_replaces_its_batch)
{
    store("/r/batches/1", TWO_ROWS);
    store("/r/batches/2", TWO_ROWS);
    expect_status(put("/r/batches/2", TWO_ROWS), 200);
    expect_rows("/r", 4);
    expect_status(put("/r/batches/1", "{\"labels\":[1],\"scores\":[0.1]}"), 200);
    expect_report("/r", 2, "", "{\"labels\":[1,0,1],\"scores\":[0.1,0.25,0.75]}");
}

Test(merging, run_options_apply_to_every_report)
{
    store("/r/batches/1", "{\"labels\":[\"a,\\\"b\"],\"scores\":[[2,-1]]}");
    store("/r/batches/2?transform=softmax&positive=c",
          "{\"labels\":[\"c\",\"c\"],\"scores\":[[0,3],[4,1]],\"classes\":[\"a,\\\"b\",\"c\"]}");
    expect_report("/r?positive=c", 2, "?transform=softmax&positive=c",
                  "{\"labels\":[\"a,\\\"b\",\"c\",\"c\"],\"scores\":[[2,-1],[0,3],[4,1]],"
                  "\"classes\":[\"a,\\\"b\",\"c\"]}");
    expect_refusal(get("/r?transform=none"), 400, "invalid_option", "softmax");
}

static constexpr int BATCHES = 12;
static constexpr int BATCH_ROWS = 25;

/* Awkward weights, whose sums depend on the order of the rows. */
static char *weighted_csv(unsigned first_batch, unsigned end_batch)
{
    char *text;
    FILE *out = open_memstream(&text, &(size_t){});
    fputs("labels,scores,weights,groups\n", out);
    for (unsigned batch = first_batch; batch < end_batch; batch++)
        for (unsigned row = 0, seed = batch; row < BATCH_ROWS; row++) {
            int draws[] = {rand_r(&seed), rand_r(&seed), rand_r(&seed), rand_r(&seed)};
            fprintf(out, "%s,0.%d,%.17g,g%d\n", draws[0] % 3 ? "no" : "yes", draws[1] % 20,
                    draws[2] / 7e8, draws[3] % 5);
        }
    fclose(out);
    return text;
}

static void send_weighted_batches(const char *method, const char *run, unsigned stride)
{
    for (unsigned i = 0; i < BATCHES; i++) {
        unsigned batch = i * stride % BATCHES;
        char path[64], *csv = weighted_csv(batch, batch + 1);
        snprintf(path, sizeof path, "/v1/runs/%s/batches/step-%u", run, batch);
        if (strcmp(method, "POST") == 0)
            *strrchr(path, '/') = '\0';
        expect_status(send_bytes(method, path, (bytes){csv, strlen(csv)}), 201);
    }
}

Test(merging, batches_are_read_in_the_order_of_their_names)
{
#define OPTIONS "?cost_ratio=3&prevalence=0.1&bootstrap=20&seed=5&max_points=all&min_recall=0.5"
    char *all = weighted_csv(0, BATCHES);
    send_weighted_batches("PUT", "r", 7);
    expect_report("/r" OPTIONS, BATCHES, OPTIONS, all);
    free(all);
}

Test(merging, posted_batches_give_one_report_whatever_their_order)
{
    send_weighted_batches("POST", "r", 1);
    send_weighted_batches("POST", "s", 5);
    http_reply first = get("/r"), second = get("/s");
    cr_expect_eq(http_number(&first, "rows"), BATCHES * BATCH_ROWS);
    cr_expect_str_eq(first.body, second.body);
    http_reply_free(&first);
    http_reply_free(&second);
}

Test(merging, every_format_is_served)
{
    const char *cases[][2] = {{"/r?format=text", "2 batches"},
                              {"/r?format=html", "2 batches"},
                              {"/r?format=svg&plot=pr", "<svg"}};
    store("/r/batches/1", TWO_ROWS);
    store("/r/batches/2", TWO_ROWS);
    for (size_t i = 0; i < countof(cases); i++) {
        http_reply reply = get(cases[i][0]);
        cr_expect(strstr(reply.body, cases[i][1]), "%s", cases[i][0]);
        expect_status(reply, 200);
    }
}
