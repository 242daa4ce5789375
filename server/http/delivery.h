/* Puts a request's reply, or its problem, on the wire. */
#pragma once

#include "server/http/request.h"
#include "server/monitoring/outcome.h"

/* Start with the first two set. */
typedef struct delivery {
    request *req;
    outcome *result;
    struct gzip_encoder *encoder;
    bool closes_connection;
} delivery;

/* Queues the reply with libmicrohttpd, or the problem if the request has `failed`. False if not
 * even a problem could be queued. */
[[nodiscard]] bool delivery_begin(delivery *self, bool failed);

/* Frees the reply, whether or not it was queued. */
void delivery_end(delivery *self);
