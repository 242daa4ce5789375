/* POST /v1/evaluate and /v1/compare: one batch in, one report out. */
#include "server/routes/handlers.h"

bool route_evaluate(request *req)
{
    return reply_report(&req->reply, req->evaluator);
}
