/* The handlers of /v1/runs. */
#pragma once

#include "server/http/route.h"
#include "server/runs/precondition.h"

constexpr int MAX_NAME_BYTES = 255;

/* Whether this caller may touch stored runs, and whether the names in the path are usable. */
route_handler admit_to_runs;

/* The same, and then whether the query's options belong there. */
route_handler admit_batch, admit_report;

route_handler route_store_batch, route_run_report, route_list_runs, route_delete_run;

/* Returns false. */
bool refuse_unknown_run(request *req);

static inline preconditions preconditions_of(const request *req)
{
    return (preconditions){request_header(req, "If-Match"), request_header(req, "If-None-Match")};
}
