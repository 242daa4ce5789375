/* DELETE /v1/runs/{run}. */
#include "server/routes/runs/routes.h"

#include "server/store/database.h"

typedef struct deletion {
    const char *name;
    bool found;
} deletion;

/* DELETE /v1/runs/x?batch=3 must not take the whole run. */
static bool refuse_option(void *argument, const char *name, const char *value)
{
    (void)value;
    return problem_set(argument, PROBLEM_UNKNOWN_OPTION,
                       "DELETE removes a whole run, and has no option \"%.80s\".", name);
}

static bool take_name_away(connection *db, void *argument)
{
    deletion *job = argument;
    sql_run(db, "UPDATE runs SET name = NULL WHERE name = ?", VALUES(TEXT(job->name)));
    job->found = sqlite3_changes(db->handle) > 0;
    return !db->failed;
}

bool route_delete_run(request *req)
{
    deletion job = {.name = req->parameters[0]};
    reply_begin(&req->reply, 204, nullptr);
    return request_each_query(req, refuse_option, &req->ctx.problem) &&
           store_erase(&req->ctx, req->service->runs, take_name_away, &job) &&
           (job.found || refuse_unknown_run(req));
}
