/* Holds the estimate of a run's memory against what reading the run really takes. */
#include "tests/runs/fixture.h"

#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>

RUNS_SUITE(capacity);

static constexpr size_t VALUES_PER_BATCH = 20000;
static constexpr unsigned MOST_BATCHES = 400;

typedef struct shape {
    const char *name, *query, *report_query;
    unsigned least_batches; /* so that the estimate cannot pass by refusing everything */
    unsigned classes;       /* 0 for binary, with one score */
    unsigned groups;
    bool multilabel, weighted, unscored;
} shape;

typedef struct draft {
    FILE *out;
    unsigned rows, seed;
} draft;

/* Random whole numbers below `bound`, each followed by `suffix`. */
static void write_column(draft *body, const char *name, unsigned width, unsigned bound,
                         const char *suffix)
{
    fprintf(body->out, "%s\"%s\":[", ftell(body->out) ? "," : "{", name);
    for (unsigned i = 0; i < body->rows * width; i++)
        fprintf(body->out, "%s%s%u%s%s", i ? "," : "", width > 1 && i % width == 0 ? "[" : "",
                (unsigned)rand_r(&body->seed) % bound, suffix,
                width > 1 && (i + 1) % width == 0 ? "]" : "");
    fputs("]", body->out);
}

static bytes random_batch(const shape *kind, unsigned seed)
{
    bytes made;
    unsigned width = kind->classes && !kind->unscored ? kind->classes : 1;
    unsigned labels = kind->classes && !kind->multilabel ? kind->classes : 2;
    draft body = {open_memstream(&made.data, &made.length), VALUES_PER_BATCH / width, seed};
    write_column(&body, "labels", kind->multilabel ? width : 1, labels, "");
    if (kind->unscored)
        write_column(&body, "predictions", 1, labels, "");
    else
        write_column(&body, "scores", width, 1000000000, "e-9");
    if (kind->weighted)
        write_column(&body, "weights", 1, 100, ".5");
    if (kind->groups)
        write_column(&body, "groups", 1, kind->groups, "");
    fputs("}", body.out);
    fclose(body.out);
    return made;
}

static void expect_readable_when_full(const shape *kind)
{
    char path[128];
    snprintf(path, sizeof path, "/v1/runs/r/batches?%s", kind->query);
    http_reply reply;
    unsigned stored = 0;
    while ((reply = send_bytes("POST", path, random_batch(kind, stored))).status == 201 &&
           stored + 1 < MOST_BATCHES) {
        http_reply_free(&reply);
        stored++;
    }
    expect_refusal(reply, 413, "limit_exceeded", "--memory-budget");
    cr_expect_geq(stored, kind->least_batches, "%s: only %u batches", kind->name, stored);

    snprintf(path, sizeof path, "/r?%s", kind->report_query ? kind->report_query : "");
    reply = get(path);
    cr_expect_eq(http_number(&reply, "batches"), stored, "%s: %.200s", kind->name, reply.body);
    http_reply_free(&reply);
    expect_status(delete_run("/r"), 204);
}

static void expect_all_readable(const shape *kinds, size_t count)
{
    start(STRINGS("--memory-budget", "64M", "--threads", "2"));
    for (size_t i = 0; i < count; i++)
        expect_readable_when_full(&kinds[i]);
}

Test(capacity, the_largest_binary_run_that_is_taken_can_be_read)
{
    static const shape kinds[] = {
        {"plain", "", .least_batches = 40},
        {"logits", "transform=sigmoid", .least_batches = 30},
        {"weighted", "", .least_batches = 20, .weighted = true},
        {"one group", "", .least_batches = 12, .groups = 1, .weighted = true},
        {"many groups", "", .least_batches = 5, .groups = 2000},
    };
    expect_all_readable(kinds, countof(kinds));
}

Test(capacity, the_largest_run_of_many_classes_that_is_taken_can_be_read)
{
    static const shape kinds[] = {
        {"3 classes", "transform=softmax", .least_batches = 12, .classes = 3},
        {"100 classes", "", "transform=softmax", .least_batches = 20, .classes = 100, .groups = 4},
        {"multilabel", "", .least_batches = 12, .classes = 100, .multilabel = true},
        {"predictions", "", .least_batches = 30, .classes = 5, .groups = 1, .weighted = true,
         .unscored = true},
    };
    expect_all_readable(kinds, countof(kinds));
}
