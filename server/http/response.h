/* Puts an exchange's reply, or its problem, on the wire. */
#ifndef SERVER_HTTP_RESPONSE_H
#define SERVER_HTTP_RESPONSE_H

#include "server/http/exchange.h"

/* False if not even a problem could be queued. */
bool response_queue(exchange *self);

void response_free(exchange *self);

#endif
