/* Runs that hold several models, and their comparison. */
#include "tests/runs/fixture.h"

#include <stdio.h>

RUNS_SUITE(models);

/* Two batches, and the body that has the rows of both. */
typedef struct contest {
    const char *query, *first, *second, *both;
} contest;

#define JSON(labels, role, old, new)                                                               \
    "{\"labels\":[" labels "],\"" role "\":{\"old\":[" old "],\"new\":[" new "]}}"
#define SPLIT(role, y1, y2, old1, old2, new1, new2)                                                \
    JSON(y1, role, old1, new1), JSON(y2, role, old2, new2),                                        \
        JSON(y1 "," y2, role, old1 "," old2, new1 "," new2)

Test(models, compare_as_they_would_in_one_body)
{
    static const contest contests[] = {
        {"", SPLIT("scores", "0,0", "1,1", "0.1,0.4", "0.35,0.8", "0.1,0.2", "0.7,0.8")},
        {"transform=sigmoid", SPLIT("scores", "0,1", "1,0", "-1,2", "0,1", "-3,1", "2,-2")},
        {"", SPLIT("predictions", "0,1", "2,1", "0,0", "2,1", "0,1", "1,1")},
        {"", SPLIT("scores", "0,1", "2", "[0.5,0.25,0.25],[0.5,0.5,0]", "[0,0,1]",
                   "[1,0,0],[0,1,0]", "[0,0.5,0.5]")},
        {"task=multilabel", SPLIT("scores", "[1,0],[0,1]", "[1,1]", "[0.9,0.6],[0.2,0.4]",
                                  "[0.3,0.8]", "[0.7,0.1],[0.3,0.9]", "[0.6,0.6]")},
        {"scores=a,b,c&positive=ill", "y,a,b,c\nill,0.9,0.2,0.5\n", "y,a,b,c\nwell,0.1,0.3,0.5\n",
         "y,a,b,c\nill,0.9,0.2,0.5\nwell,0.1,0.3,0.5\n"},
        {}};
    for (size_t i = 0; contests[i].query; i++) {
        const contest *each = &contests[i];
        char path[128];
        snprintf(path, sizeof path, "/%zu/batches/1?%s", i, each->query);
        store(path, each->first);
        snprintf(path, sizeof path, "/%zu/batches/2?%s", i, each->query);
        store(path, each->second);
        snprintf(path, sizeof path, "/v1/compare?%s", each->query);
        http_reply direct = http_post(&server, path, each->both);
        cr_assert_eq(direct.status, 200, "%s", direct.body);
        for (const char *const *range = STRINGS("", "from=now-1h"); *range; range++) {
            snprintf(path, sizeof path, "/%zu/compare?%s", i, *range);
            http_reply stored = get(path);
            const json_t *models = http_json(&stored, "models");
            for (size_t model = 0; model < json_array_size(models); model++)
                json_object_del(json_array_get(models, model), "batches");
            cr_expect(json_equal(stored.json, direct.json), "%s: %.1500s\nis not\n%.1500s", path,
                      stored.body, direct.body);
            http_reply_free(&stored);
        }
        http_reply_free(&direct);
    }
}

Test(models, before_the_labels_are_refused_with_the_cure)
{
    const char *body = "{\"scores\":{\"old\":[0.1,0.4,0.3],\"new\":[0.2,0.3,0.9]},\"y\":[0,1,1]}";
    expect_refusal(put("/r/batches/1", body), 422, "shape_mismatch", "put the labels before");
    expect_refusal(http_post(&server, "/v1/evaluate", body), 422, "shape_mismatch", "/v1/compare");
    expect_refusal(
        put("/r/batches/1?labels=none", "{\"scores\":{\"old\":[0.1,0.4],\"new\":[0.2,0.3]}}"), 422,
        "shape_mismatch", "object of arrays");
    store("/r/batches/1?scores=old,new", body);
}

Test(models, must_fit_the_run_and_the_route)
{
    store("/r/batches/1", JSON("0,1", "scores", "0.1,0.4", "0.2,0.3"));
    expect_status(put("/r/batches/2", JSON("2", "scores", "0.1", "0.2")), 422);
    expect_refusal(put("/r/batches/2?scores=old,best", "y,old,best\n1,0.5,0.5\n"), 422,
                   "batch_mismatch", "new");
    expect_refusal(get("/r"), 422, "transform_needed", "compare");
    store("/one/batches/1", TWO_ROWS);
    expect_refusal(get("/one/compare"), 422, "missing_column", "two or more");
    expect_problem(get("/none/compare"), 404, "not_found");
}
