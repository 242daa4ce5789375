/* Socket addresses, of either IP version. */
#include "server/http/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static address ipv4_address(const uint8_t *bytes, in_port_t port)
{
    address found = {.port = ntohs(port), .loopback = bytes[0] == IN_LOOPBACKNET};
    inet_ntop(AF_INET, bytes, found.text, sizeof found.text);
    return found;
}

address address_of(const struct sockaddr *socket_address)
{
    if (socket_address->sa_family == AF_INET) {
        const struct sockaddr_in *ipv4 = (const void *)socket_address;
        return ipv4_address((const uint8_t *)&ipv4->sin_addr, ipv4->sin_port);
    }
    const struct sockaddr_in6 *ipv6 = (const void *)socket_address;
    if (IN6_IS_ADDR_V4MAPPED(&ipv6->sin6_addr))
        return ipv4_address(ipv6->sin6_addr.s6_addr + 12, ipv6->sin6_port);
    address found = {.port = ntohs(ipv6->sin6_port),
                     .loopback = IN6_IS_ADDR_LOOPBACK(&ipv6->sin6_addr)};
    inet_ntop(AF_INET6, &ipv6->sin6_addr, found.text, sizeof found.text);
    return found;
}

typedef bool socket_setup(int descriptor, const struct addrinfo *target, void *argument);

static int open_socket(const char *host, uint16_t port, socket_setup *set_up, void *argument,
                       const char *action, problem *failure)
{
    char port_text[sizeof "65535"];
    snprintf(port_text, sizeof port_text, "%u", port);
    struct addrinfo *targets = nullptr;
    int status =
        getaddrinfo(host, port_text, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &targets);
    const char *reason = gai_strerror(status);

    int descriptor = -1;
    for (const struct addrinfo *at = targets; at; at = at->ai_next) {
        descriptor = socket(at->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (descriptor >= 0 && set_up(descriptor, at, argument))
            break;
        reason = strerror(errno);
        if (descriptor >= 0)
            close(descriptor);
        descriptor = -1;
    }
    if (targets)
        freeaddrinfo(targets);
    if (descriptor < 0)
        problem_set(failure, PROBLEM_OVERLOADED, "Cannot %s %s port %u: %s.", action, host, port,
                    reason);
    return descriptor;
}

static bool start_listening(int descriptor, const struct addrinfo *target, void *bound)
{
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (target->ai_family == AF_INET6) /* so that :: takes IPv4 too */
        setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &(int){}, sizeof(int));

    struct sockaddr_in6 own = {}; /* the longer of the two kinds */
    if (bind(descriptor, target->ai_addr, target->ai_addrlen) != 0 ||
        listen(descriptor, SOMAXCONN) != 0 ||
        getsockname(descriptor, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0)
        return false;
    *(address *)bound = address_of((struct sockaddr *)&own);
    return true;
}

int listen_on(const char *host, uint16_t port, address *bound, problem *failure)
{
    return open_socket(host, port, start_listening, bound, "listen on", failure);
}

static bool start_connection(int descriptor, const struct addrinfo *target, void *timeout)
{
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, timeout, sizeof(struct timeval));
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, timeout, sizeof(struct timeval));
    return connect(descriptor, target->ai_addr, target->ai_addrlen) == 0;
}

int connect_to(const char *host, uint16_t port, int timeout_seconds, problem *failure)
{
    struct timeval timeout = {.tv_sec = timeout_seconds};
    return open_socket(host, port, start_connection, &timeout, "connect to", failure);
}
