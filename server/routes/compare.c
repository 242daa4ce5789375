/* POST /v1/compare: several models on the same rows. */
#include "server/routes/handlers.h"

bool route_compare(request *req)
{
    return evaluation_compare(&req->ctx, &req->batch, &req->options, &req->evaluation) &&
           reply_evaluation(&req->reply, &req->evaluation);
}
