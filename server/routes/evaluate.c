/* POST /v1/evaluate: one batch in, one report out. */
#include "server/routes/handlers.h"

bool route_evaluate(request *req)
{
    return evaluation_run(&req->ctx, &req->batch, &req->options, &req->evaluation) &&
           reply_evaluation(&req->reply, &req->evaluation);
}
