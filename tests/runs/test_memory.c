/* Storing and reading take their memory from the request, and survive any allocation failing. */
#include "api/input/reader.h"
#include "server/routes/runs/routes.h"
#include "server/runs/merge.h"
#include "server/runs/save.h"
#include "tests/runs/fixture.h"

#include <stdlib.h>
#include <string.h>

TestSuite(memory, .init = make_scratch, .fini = tear_down, .timeout = 120);

typedef struct heap {
    long live;
    long until_failure; /* negative for never */
} heap;

static void *reallocate(void *argument, void *block, size_t size)
{
    heap *counts = argument;
    if (size > 0 && counts->until_failure-- == 0)
        return nullptr;
    counts->live += !block - !size;
    if (size > 0)
        return realloc(block, size);
    free(block);
    return nullptr;
}

typedef struct attempt {
    context ctx;
    options chosen;
    table batch;
    run whole;
} attempt;

static void read_body(attempt *self, const char *scores, const char *body)
{
    cr_assert(options_set_text(&self->ctx, &self->chosen, "scores", scores));
    reader *input = reader_open(&self->ctx, &self->chosen, &(body_hints){});
    cr_assert(reader_feed(input, body, strlen(body)) && reader_finish(input, &self->batch));
    reader_close(input);
}

static bool merge(connection *db, void *argument)
{
    attempt *self = argument;
    return run_find(db, &self->whole) &&
           merge_run(db, &self->whole, &self->batch, &self->chosen.drop_missing);
}

/* Stores the batch `name`, or for NULL reads the run, with the first, second, third allocation
 * failing until it succeeds. Gives the run's rows. */
static uint64_t until_clean(run_store *runs, const char *name, const char *scores, const char *body)
{
    limits bounds = limits_default();
    for (long failing = 0;; failing++) {
        heap counts = {.until_failure = -1};
        attempt self = {{&bounds, .runtime = {&counts, .reallocate = reallocate}},
                        .chosen = options_default(),
                        .whole.name = "r"};
        if (name)
            read_body(&self, scores, body);
        counts.until_failure = failing;
        submission sent = {"r", name, &self.batch, &self.chosen, .memory_budget = UINT64_MAX};
        bool done =
            name ? save_batch(&self.ctx, runs, &sent) : store_read(&self.ctx, runs, merge, &self);
        uint64_t rows = name ? sent.run_rows : self.batch.rows;

        run_free(&self.ctx, &self.whole);
        table_free(&self.ctx, &self.batch);
        options_free(&self.ctx, &self.chosen);
        cr_assert_eq(counts.live, 0, "a leak after allocation %ld failed", failing);
        if (done) {
            cr_assert_gt(failing, 0);
            return rows;
        }
        cr_assert_eq(self.ctx.problem.kind, PROBLEM_OVERLOADED, "%s", self.ctx.problem.detail);
    }
}

Test(memory, any_allocation_may_fail)
{
    const char *first = "{\"y\":[\"a\"],\"a\":[1],\"b\":[0],\"c\":[0],\"groups\":[1],\"id\":[7],"
                        "\"transform\":\"none\"}";
    const char *second = "y,a,b,c,groups\nb,0,1,0,x\nc,0,0,1,y\n";
    run_store *runs = run_store_open(data_dir, UINT64_MAX);
    cr_expect_eq(until_clean(runs, "1", "a,b,c", first), 1);
    cr_expect_eq(until_clean(runs, "2", "c,a,b", second), 3);
    cr_expect_eq(until_clean(runs, "2", "b,c,a", second), 3);
    cr_expect_eq(until_clean(runs, nullptr, nullptr, nullptr), 3);
    run_store_close(runs);
}

/* The name is the longest that a receipt can hold. */
Test(memory, a_post_that_is_told_to_try_again_has_not_been_stored)
{
    char name[MAX_NAME_BYTES + 1] = "";
    memset(name, '"', MAX_NAME_BYTES);
    limits bounds = limits_default();
    service shared = {.resources = resources_create(1, 0),
                      .runs = run_store_open(data_dir, UINT64_MAX)};
    bool done = false;
    for (long failing = 0; !done; failing++) {
        heap counts = {.until_failure = -1};
        attempt body = {{&bounds, .runtime = {&counts, .reallocate = reallocate}},
                        .chosen = options_default()};
        read_body(&body, "scores", TWO_ROWS);
        request req = {&shared, body.ctx, .parameters = {name}, .options = body.chosen,
                       .batch = body.batch};
        req.reply.body.ctx = &req.ctx;
        counts.until_failure = failing;
        done = route_store_batch(&req) && !req.reply.body.failed;
        reply_free(&req.reply);
        table_free(&req.ctx, &req.batch);
        options_free(&req.ctx, &req.options);
    }
    cr_expect_eq(query_store("SELECT batches FROM runs"), 1);
    run_store_close(shared.runs);
    resources_destroy(shared.resources);
}
