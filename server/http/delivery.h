/* Puts an exchange's reply, or its problem, on the wire. */
#pragma once

#include "server/http/exchange.h"

/* Queues it with libmicrohttpd. False if not even a problem could be queued. */
bool delivery_begin(exchange *self);

/* Frees the reply, whether or not it was queued. */
void delivery_end(exchange *self);
