/* GET /healthz and /readyz: whether the process answers, and whether it takes new work. */
#include "server/routes/handlers.h"

bool route_health(request *req)
{
    document_text(reply_begin(&req->reply, 200, "application/json"), "{\"status\":\"ok\"}\n");
    return true;
}

bool route_ready(request *req)
{
    if (req->service->draining)
        return problem_set(&req->ctx.problem, PROBLEM_OVERLOADED, "The server is shutting down.");
    return route_health(req);
}
