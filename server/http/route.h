/* A method and a path that the service answers, and the handler that does. */
#pragma once

#include "server/http/request.h"

/* Fills req->reply; or fills req->ctx.problem and returns false. Handlers run on many threads at
 * once, and may block. */
typedef bool route_handler(request *req);

/* What is read before the handler is called. */
typedef enum route_input : unsigned char {
    TAKES_NOTHING, /* the query is the handler's to read or to ignore */
    TAKES_OPTIONS, /* the query's, in req->evaluator */
    TAKES_BATCH    /* those, and the body */
} route_input;

typedef struct route {
    const char *method; /* GET also answers HEAD */
    const char *path;   /* as in the OpenAPI document: /v1/runs/{run} */
    route_handler *handle;
    route_input input;
    bool comparing; /* each score column is a model */
    bool public;    /* needs no token, and other sites may link to or embed it */
    /* May be NULL. Runs after the token and the query are checked and before the body is read, so
     * it can refuse early or add options. */
    route_handler *admit;
} route;
