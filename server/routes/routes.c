/* Every route that the service answers. */
#include "server/routes/routes.h"

#include "server/routes/handlers.h"
#include "server/routes/runs/routes.h"

#include <stdcountof.h>

const route routes[] = {
    {"POST", "/v1/evaluate", route_evaluate, .input = TAKES_BATCH},
    {"POST", "/v1/compare", route_evaluate, TAKES_BATCH, .comparing = true},
    {"GET", "/v1/runs", route_list_runs, .admit = admit_to_runs},
    {"GET", "/v1/runs/{run}", route_run_report, TAKES_OPTIONS, .admit = admit_report},
    {"DELETE", "/v1/runs/{run}", route_delete_run, .admit = admit_to_runs},
    {"GET", "/v1/runs/{run}/compare", route_run_report, TAKES_OPTIONS, .comparing = true,
     .admit = admit_report},
    {"GET", "/v1/runs/{run}/batches", route_list_batches, .admit = admit_to_runs},
    {"DELETE", "/v1/runs/{run}/batches", route_delete_old_batches, .admit = admit_to_runs},
    {"POST", "/v1/runs/{run}/batches", route_store_batch, TAKES_BATCH, .admit = admit_batch},
    {"PUT", "/v1/runs/{run}/batches/{batch}", route_store_batch, TAKES_BATCH, .admit = admit_batch},
    {"DELETE", "/v1/runs/{run}/batches/{batch}", route_delete_batch, .admit = admit_to_runs},
    {"GET", "/", route_page, .public = true},
    {"GET", "/web/{file}", route_web_file, .public = true},
    {"GET", "/healthz", route_health, .public = true},
    {"GET", "/readyz", route_ready, .public = true},
    {"GET", "/metrics", route_metrics, .input = TAKES_NOTHING},
    {"GET", "/openapi.json", route_openapi, .public = true},
};

const size_t route_count = countof(routes);
