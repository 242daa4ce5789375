/* Storing and reading take their memory from the request, and survive any allocation failing. */
#include "api/evaluator.h"
#include "server/routes/runs/routes.h"
#include "server/runs/reading.h"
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
    evaluator *job;
    run whole;
} attempt;

static evaluator *with_body(context *ctx, const char *scores, const char *body)
{
    evaluator *job = evaluator_open(ctx, (evaluator_setup){});
    cr_assert(job && evaluator_set(job, "scores", scores) &&
              evaluator_begin_body(job, nullptr, nullptr) &&
              evaluator_feed(job, body, strlen(body)) && evaluator_end_body(job));
    return job;
}

static bool merge(connection *db, void *argument)
{
    attempt *self = argument;
    return run_find(db, &self->whole) &&
           merge_run(db, &self->whole, false, evaluator_table(self->job),
                     &evaluator_options(self->job)->drop_missing);
}

/* Stores the batch `name`, or for NULL reads the run, with the first, second, third allocation
 * failing until it succeeds. Gives the run's rows. */
static uint64_t until_clean(run_store *runs, const char *name, const char *scores, const char *body)
{
    limits bounds = limits_default();
    for (long failing = 0;; failing++) {
        heap counts = {.until_failure = -1};
        attempt self = {{&bounds, .runtime = {&counts, .reallocate = reallocate}},
                        .whole.name = "r"};
        self.job = name ? with_body(&self.ctx, scores, body)
                        : evaluator_open(&self.ctx, (evaluator_setup){});
        counts.until_failure = failing;
        submission sent = {"r", name, evaluator_table(self.job),
                           .chosen = evaluator_options(self.job)};
        bool done =
            name ? save_batch(&self.ctx, runs, &sent) : store_read(&self.ctx, runs, merge, &self);
        uint64_t rows = name ? sent.run_rows : sent.batch->rows;

        run_free(&self.ctx, &self.whole);
        evaluator_close(self.job);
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

static bool read_all(connection *db, void *reading)
{
    return run_reading_open(db, reading) && run_reading_load(reading);
}

/* Later attempts find in the cache what the earlier ones left there. */
static void read_until_clean(service *shared, const char *name, const char *value)
{
    limits bounds = limits_default();
    bool done = false;
    for (long failing = 0; !done; failing++) {
        heap counts = {.until_failure = -1};
        context ctx = {&bounds, .runtime = {&counts, .reallocate = reallocate}};
        run_reading reading = {evaluator_open(&ctx, (evaluator_setup){}), shared->resources,
                               shared->results, .whole.name = "r"};
        cr_assert(evaluator_set(reading.job, name, value));
        counts.until_failure = failing;
        done = store_read(&ctx, shared->runs, read_all, &reading) && evaluator_finish(reading.job);
        evaluator_close(reading.job);
        run_reading_free(&ctx, &reading);
        cr_assert_eq(counts.live, 0, "a leak after allocation %ld failed", failing);
        cr_assert(done || ctx.problem.kind == PROBLEM_OVERLOADED, "%s", ctx.problem.detail);
    }
}

Test(memory, any_allocation_may_fail_in_reading_by_time)
{
    service shared = {.resources = resources_create(1, 0),
                      .runs = run_store_open(data_dir, UINT64_MAX),
                      .results = result_cache_create(1 << 20)};
    until_clean(shared.runs, "1", "s", "y,s,times\n0,.1,2020-01-01\n1,.9,2020-01-03\n");
    until_clean(shared.runs, "2", "s", "y,s,times\n0,.1,2020-01-04\n1,.9,2020-01-01\n");
    until_clean(shared.runs, "3", "s", "y,s,times\n0,.1,2020-01-06\n");
    read_until_clean(&shared, "from", "2020-01-02");
    read_until_clean(&shared, "step", "1d");
    result_cache_destroy(shared.results);
    run_store_close(shared.runs);
    resources_destroy(shared.resources);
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
        request req = {&shared,
                       {&bounds, .runtime = {&counts, .reallocate = reallocate}},
                       .parameters = {name}};
        req.evaluator = with_body(&req.ctx, "scores", TWO_ROWS);
        req.reply.body.ctx = &req.ctx;
        counts.until_failure = failing;
        done = route_store_batch(&req) && !req.reply.body.failed;
        reply_free(&req.reply);
        evaluator_close(req.evaluator);
    }
    cr_expect_eq(query_store("SELECT batches FROM runs"), 1);
    run_store_close(shared.runs);
    resources_destroy(shared.resources);
}
