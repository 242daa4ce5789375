/* Every route that the service answers. */
#include "server/routes/routes.h"

const route routes[] = {
    {"POST", "/v1/evaluate", route_evaluate, .input = TAKES_BATCH},
    {"POST", "/v1/compare", route_compare, .input = TAKES_MODELS},
    {"GET", "/", route_page, .open = true},
    {"GET", "/web/{file}", route_web_file, .open = true},
    {"GET", "/healthz", route_health, .open = true},
    {"GET", "/readyz", route_ready, .open = true},
    {"GET", "/metrics", route_metrics, .input = TAKES_NOTHING},
    {"GET", "/openapi.json", route_openapi, .open = true},
};

const size_t route_count = sizeof routes / sizeof *routes;
