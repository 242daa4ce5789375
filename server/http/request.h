/* One request, as a route's handler sees it. All that it holds is freed once the reply is sent. */
#pragma once

#include "api/evaluator.h"
#include "server/http/client.h"
#include "server/http/reply.h"

constexpr size_t REQUEST_MAX_PARAMETERS = 2;

typedef struct request {
    service *service;
    context ctx;
    /* The path's {parameters} in order, decoded: any bytes but NUL, and never empty. */
    const char *parameters[REQUEST_MAX_PARAMETERS];
    /* Has the options and the body, where the route takes them; else NULL. */
    evaluator *evaluator;
    char *if_match, *if_none_match; /* all their lines, once a route has joined them; or NULL */
    reply reply;

    const char *method; /* as known_method gives it */
    const char *host;   /* from the target if that is a whole URL, else from `Host`; may be NULL */
    const request_resources *resources; /* behind `ctx` */
    client *client;
    struct MHD_Connection *connection;
} request;

/* NULL if absent. A header's name matches in any letter case. */
const char *request_header(const request *req, const char *name);

/* For a header that holds a list: all its lines, joined by ", ". It leaves `joined`, which is for
 * context_free, NULL if there is none. */
[[nodiscard]] bool request_join_header(request *req, const char *name, char **joined);

/* A `*` in the pattern stands for any text. */
bool request_has_header(const request *req, const char *pattern);

/* Calls `visit` with each decoded name and value of the query, in order, until it returns false.
 * A name with no `=` has the value "". The texts last as long as the request. True if all
 * were visited. */
bool request_each_query(request *req,
                        bool (*visit)(void *argument, const char *name, const char *value),
                        void *argument);

/* Which of the `count` media types the client's `Accept` likes best: the first of equals, and the
 * first where it likes none. */
size_t request_preferred_type(const request *req, const char *const *types, size_t count);

/* How messages are to spell options: as keywords under "Cutline-Spelling: keywords". */
dialect request_dialect(const request *req);
