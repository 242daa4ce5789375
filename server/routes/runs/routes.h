/* The handlers of /v1/runs. */
#pragma once

#include "server/http/route.h"
#include "server/runs/precondition.h"
#include "server/runs/reading.h"

constexpr int MAX_NAME_BYTES = 255;

/* Whether this caller may touch stored runs, and whether the names in the path are usable. */
route_handler admit_to_runs;

/* The same, and then whether the query's options belong there. */
route_handler admit_batch, admit_report;

route_handler route_store_batch, route_run_report, route_list_runs, route_list_batches;
route_handler route_delete_run, route_delete_batch, route_delete_old_batches;

/* Returns false. */
bool refuse_unknown_run(request *req);

static inline preconditions preconditions_of(const request *req)
{
    return (preconditions){req->if_match, req->if_none_match};
}

/* A reading of the run for `job`, whose options are those of the request's query. */
run_reading reading_for(request *req, evaluator *job, const char *run_name);
