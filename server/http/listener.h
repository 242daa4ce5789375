/* The listening socket, and libmicrohttpd behind it. Each connection has a thread of its own: a
 * handler may then compute or block, and the kernel keeps small requests moving beside large ones.
 */
#pragma once

#include "server/http/client.h"

/* Past --max-connections this many more are accepted, to be told so or to probe. */
constexpr size_t CONNECTIONS_OVER_LIMIT = 64;

typedef struct listener {
    service *service;
    address bound;
    int socket;
    struct MHD_Daemon *daemon;
    client_list clients;
} listener;

/* `self` must stay in place until it is stopped. On failure nothing is left to stop. */
[[nodiscard]] bool listener_start(listener *self, service *shared, problem *failure);

/* Refuses new connections, and goes on serving those that are open. */
void listener_stop_accepting(listener *self);

/* After listener_stop_accepting: drops every client, and waits for their threads. */
void listener_stop(listener *self);
