/* The table of routes. Each endpoint has a file of its own, and a row in routes.c. */
#pragma once

#include "server/http/request.h"

/* Fills req->reply; or fills req->ctx.problem and returns false. Handlers run on many threads at
 * once, and may block. */
typedef bool route_handler(request *req);

/* What is read before the handler is called. */
typedef enum route_input {
    TAKES_NOTHING, /* the query is the handler's to read or to ignore */
    TAKES_OPTIONS, /* req->options */
    TAKES_BATCH,   /* req->options and req->batch */
    TAKES_MODELS   /* the same, with each score column a model */
} route_input;

typedef struct route {
    const char *method; /* GET also answers HEAD */
    const char *path;   /* as in the OpenAPI document: /v1/runs/{run} */
    route_handler *handle;
    route_input input;
    bool open; /* needs no token */
    /* May be NULL. Runs after the token and the query are checked and before the body is read, so
     * it can refuse early or add options. */
    route_handler *admit;
} route;

extern const route routes[];
extern const size_t route_count;

route_handler route_evaluate, route_compare;
route_handler route_health, route_ready, route_metrics, route_openapi;
route_handler route_page, route_web_file;
