/* One request's way from its first line to the last byte of its reply:
 *
 *     exchange_create    the request line has come
 *     exchange_begin     the headers have: route, token, query
 *     exchange_receive   each piece of the body goes to the reader
 *     exchange_answer    the handler runs, and the reply is queued
 *     exchange_end       it is sent, or the connection is lost: log, count, free
 *
 * All of it runs on the connection's own thread. */
#pragma once

#include "server/http/delivery.h"
#include "server/http/route.h"
#include "server/monitoring/outcome.h"

typedef struct exchange {
    request req;
    const route *route; /* NULL if none matched */
    request_resources resources;
    delivery output;
    outcome result;
    int64_t started_at;
    bool begun;
    bool target_has_nul;
    bool failed;      /* req.ctx.problem says why */
    bool body_unread; /* the reply went first, so the connection cannot be used again */
    char path[];      /* as it was sent; then the host, if the target named one */
} exchange;

/* NULL on failure. */
[[nodiscard]] exchange *exchange_create(client *sender, struct MHD_Connection *connection,
                                        const char *target);

/* These two return false if the connection should be closed. */
[[nodiscard]] bool exchange_begin(exchange *self, const char *method);
[[nodiscard]] bool exchange_answer(exchange *self);

void exchange_receive(exchange *self, const char *bytes, size_t length);
void exchange_end(exchange *self, bool completed);
