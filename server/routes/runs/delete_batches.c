/* DELETE /v1/runs/{run}/batches/{batch} and DELETE /v1/runs/{run}/batches?to=TIME. */
#include "server/routes/runs/routes.h"

#include "api/output/json_syntax.h"
#include "server/runs/removal.h"
#include "server/store/database.h"

#include <inttypes.h>
#include <string.h>

typedef struct deletion {
    request *req;
    options chosen;
    run whole;
    removed_amount removed;
    bool nothing_to_do; /* so the write was rolled back, and nothing failed */
} deletion;

/* An option that was meant to narrow the deletion must not be passed over. */
static bool read_option(void *argument, const char *name, const char *value)
{
    deletion *job = argument;
    context *ctx = &job->req->ctx;
    if (job->req->parameters[1])
        return problem_set(&ctx->problem, PROBLEM_UNKNOWN_OPTION,
                           "DELETE removes a whole batch, and has no option \"%.80s\".", name);
    if (strcmp(name, "to") != 0)
        return problem_set(&ctx->problem, PROBLEM_UNKNOWN_OPTION,
                           "Deleting batches has no option \"%.80s\". It takes only `to`.", name);
    return options_set_text(ctx, &job->chosen, name, value) &&
           (!has_unit_m(value) ||
            problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                        "In `to=%.80s`, m could mean months or minutes. Write mo or min.", value));
}

/* A write may be tried twice. */
static bool find_run(connection *db, deletion *job)
{
    run_free(db->ctx, &job->whole);
    job->whole = (run){.name = job->req->parameters[0]};
    job->removed = (removed_amount){};
    return run_find(db, &job->whole) && (job->whole.id || refuse_unknown_run(job->req));
}

static bool delete_named(connection *db, void *argument)
{
    deletion *job = argument;
    stored_batch batch = {.name = job->req->parameters[1]};
    return find_run(db, job) && batch_find(db, &job->whole, &batch) &&
           (batch.id || problem_set(&db->ctx->problem, PROBLEM_NOT_FOUND,
                                    "Run \"%s\" has no batch \"%s\". GET its /batches to see those "
                                    "that it has.",
                                    job->whole.name, batch.name)) &&
           preconditions_hold(db->ctx, preconditions_of(job->req), &job->whole, batch.name, true) &&
           remove_batch(db, &job->whole, &batch, &job->removed) && run_update(db, &job->whole);
}

static bool delete_old(connection *db, void *argument)
{
    deletion *job = argument;
    const instant end = moment_at(job->chosen.to, job->chosen.now);
    if (!find_run(db, job) ||
        !preconditions_hold(db->ctx, preconditions_of(job->req), &job->whole, nullptr, true) ||
        !remove_batches_before(db, &job->whole, end, 0, &job->removed))
        return false;
    job->nothing_to_do = job->removed.batches == 0;
    return !job->nothing_to_do && run_update(db, &job->whole);
}

static bool carry_out(deletion *job, transaction *work)
{
    request *req = job->req;
    const bool done =
        (store_remove(&req->ctx, req->service->runs, work, job) || job->nothing_to_do) &&
        (job->whole.id || refuse_unknown_run(req));
    run_free(&req->ctx, &job->whole);
    return done;
}

bool route_delete_batch(request *req)
{
    deletion job = {.req = req};
    reply_begin(&req->reply, 204, nullptr);
    return request_each_query(req, read_option, &job) && carry_out(&job, delete_named);
}

bool route_delete_old_batches(request *req)
{
    deletion job = {req, .chosen = options_default()};
    /* The reply's memory is taken first, so that a deletion is never answered with a 503. */
    document *out = reply_begin(&req->reply, 200, "application/json");
    document_text(out, "{\"run\":");
    write_json_string(out, req->parameters[0]);
    const bool done = document_reserve(out, 256) && request_each_query(req, read_option, &job) &&
                      (options_has(&job.chosen, OPTION_TO) ||
                       problem_set(&req->ctx.problem, PROBLEM_INVALID_OPTION,
                                   "Say which batches to delete: name one in the path, or set a "
                                   "time before which they lie, such as `to=now-90d`.")) &&
                      carry_out(&job, delete_old);
    document_printf(out,
                    ",\"batches_deleted\":%" PRIu64 ",\"rows_deleted\":%" PRIu64
                    ",\"run_batches\":%" PRIu64 ",\"run_rows\":%" PRIu64 "}\n",
                    job.removed.batches, job.removed.rows, job.whole.batches, job.whole.rows);
    options_free(&req->ctx, &job.chosen);
    return done;
}
