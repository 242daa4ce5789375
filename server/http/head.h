/* What a request's first line and headers say. */
#pragma once

#include "server/http/request.h"
#include "server/monitoring/outcome.h"

/* How the body will come. */
typedef struct framing {
    uint64_t length; /* 0 if there is none, or it is chunked */
    bool chunked;
    bool expects_continue; /* the client awaits 100 Continue */
} framing;

/* Refuses headers by which a proxy could see the body end elsewhere than we do. */
[[nodiscard]] bool read_framing(request *req, framing *body);

[[nodiscard]] bool read_query_options(request *req);

/* Lets `Accept` choose the format, unless an option has. */
void read_accepted_format(request *req);

/* The client's X-Request-Id if it is plain enough for a log, else a new one. */
void choose_request_id(const request *req, char id[REQUEST_ID_SIZE]);

/* A lasting copy of a standard method's name, or "other". */
const char *known_method(const char *method);
