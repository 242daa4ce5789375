/* DELETE /v1/runs/{run}. */
#include "server/routes/runs/routes.h"

#include "server/store/database.h"
#include "server/store/run.h"

typedef struct deletion {
    request *req;
    run target;
} deletion;

/* DELETE /v1/runs/x?batch=3 must not take the whole run. */
static bool refuse_option(void *argument, const char *name, const char *value)
{
    (void)value;
    return problem_set(argument, PROBLEM_UNKNOWN_OPTION,
                       "DELETE removes a whole run, and has no option \"%.80s\".", name);
}

static bool may_delete(connection *db, void *argument)
{
    deletion *job = argument;
    job->target.id = 0;
    return run_find_revision(db, &job->target) &&
           (job->target.id || refuse_unknown_run(job->req)) &&
           preconditions_hold(db->ctx, preconditions_of(job->req), &job->target, nullptr, true);
}

bool route_delete_run(request *req)
{
    deletion job = {req, .target.name = req->parameters[0]};
    reply_begin(&req->reply, 204, nullptr);
    return request_each_query(req, refuse_option, &req->ctx.problem) &&
           store_delete_run(&req->ctx, req->service->runs, job.target.name, may_delete, &job) &&
           (job.target.id || refuse_unknown_run(req));
}
