/* Socket addresses, of either IP version. */
#pragma once

#include "api/base/problem.h"

#include <netinet/in.h>

typedef struct address {
    char text[INET6_ADDRSTRLEN];
    uint16_t port;
    bool loopback;
} address;

/* An IPv4 peer of an IPv6 socket is given as IPv4. */
address address_of(const struct sockaddr *socket_address);

/* Both return a socket for the first address of `host` that works, or -1. */
[[nodiscard]] int listen_on(const char *host, uint16_t port, address *bound, problem *failure);
[[nodiscard]] int connect_to(const char *host, uint16_t port, int timeout_seconds,
                             problem *failure);
