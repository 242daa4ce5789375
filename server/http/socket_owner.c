/* Asks the kernel who owns a TCP socket, through sock_diag(7). */
#include "server/http/socket_owner.h"

#include <netinet/in.h>

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* It is the same in every network namespace. Naming it also finds a socket that is bound to it. */
static constexpr unsigned LOOPBACK_INTERFACE = 1;

/* What the kernel gives for a user who has no id in our user namespace. */
static constexpr uid_t OVERFLOW_USER = 65534;

typedef union socket_address {
    struct sockaddr_in6 ipv6;
    struct sockaddr_in ipv4;
    struct sockaddr any;
} socket_address;

static void copy_end(const socket_address *end, uint32_t host[4], uint16_t *port)
{
    if (end->any.sa_family == AF_INET) {
        host[0] = end->ipv4.sin_addr.s_addr;
        *port = end->ipv4.sin_port;
    } else {
        memcpy(host, &end->ipv6.sin6_addr, sizeof end->ipv6.sin6_addr);
        *port = end->ipv6.sin6_port;
    }
}

static bool describe_peer(int connection, struct inet_diag_req_v2 *wanted)
{
    socket_address ours = {}, theirs = {};
    if (getsockname(connection, &ours.any, &(socklen_t){sizeof ours}) != 0 ||
        getpeername(connection, &theirs.any, &(socklen_t){sizeof theirs}) != 0)
        return false;
    *wanted = (struct inet_diag_req_v2){
        .sdiag_family = (uint8_t)ours.any.sa_family,
        .sdiag_protocol = IPPROTO_TCP,
        .id = {.idiag_if = LOOPBACK_INTERFACE,
               .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}},
    };
    copy_end(&theirs, wanted->id.idiag_src, &wanted->id.idiag_sport);
    copy_end(&ours, wanted->id.idiag_dst, &wanted->id.idiag_dport);
    return true;
}

static bool look_up(const struct inet_diag_req_v2 *wanted, struct inet_diag_msg *found)
{
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {{sizeof question, SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST}, *wanted};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body; /* the attributes that follow it are cut off */
    } answer = {};

    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return false;
    bool answered = send(kernel, &question, sizeof question, 0) == sizeof question &&
                    recv(kernel, &answer, sizeof answer, MSG_DONTWAIT) == sizeof answer &&
                    answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    close(kernel);
    *found = answer.body;
    return answered;
}

static bool every_user_has_an_id()
{
    char mapping[64] = "";
    FILE *file = fopen("/proc/self/uid_map", "re");
    if (!file)
        return false;
    bool whole_range = fgets(mapping, sizeof mapping, file) && strstr(mapping, " 4294967295");
    fclose(file);
    return whole_range;
}

bool find_peer_owner(int connection, uid_t *owner)
{
    struct inet_diag_req_v2 wanted;
    struct inet_diag_msg found;
    if (!describe_peer(connection, &wanted) || !look_up(&wanted, &found))
        return false;
    *owner = found.idiag_uid;

    /* A closed socket has no inode, and may be given as root's. Once it is gone altogether, the
     * kernel offers whatever listens on its port instead. */
    return found.idiag_inode != 0 && found.id.idiag_dport == wanted.id.idiag_dport &&
           (*owner != OVERFLOW_USER || every_user_has_an_id());
}
