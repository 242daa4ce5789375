/* The open connections, and the watch that drops those that stall or crawl.
 *
 * A client starts each request and each reply with --idle-seconds in hand. Waiting for it uses
 * that time up, and every --min-bytes-per-second that it moves earn a second back. One rule so
 * covers an idle connection, dripping headers, a slow upload and a reply that nobody reads. Bytes
 * of a reply count once the client has acknowledged them. */
#pragma once

#include "server/http/address.h"
#include "server/http/service.h"

#include <sys/queue.h>

typedef enum client_phase : unsigned char {
    CLIENT_UPLOADING, /* or between requests */
    CLIENT_WAITING,   /* it has sent all it will, so a hang-up means that it left */
    CLIENT_DOWNLOADING
} client_phase;

/* The atomic fields are shared with the watch; the rest belong to the connection's thread,
 * unless they say otherwise. */
typedef struct client {
    service *service;
    int socket;
    address peer;
    bool over_limit; /* it came when --max-connections were open */
    bool own_user;   /* once that has been found */

    _Atomic int64_t deadline;
    int64_t time_left; /* while the clock is stopped */
    _Atomic client_phase phase;
    atomic_bool abandoned; /* work for it should stop */
    atomic_bool timed_out;
    uint64_t acknowledged; /* the watch's: bytes sent that have earned their time */
    LIST_ENTRY(client) link;
} client;

/* `lock` guards the list, and keeps a listed client's socket from being closed. */
typedef struct client_list {
    pthread_mutex_t lock;
    LIST_HEAD(, client) all;
} client_list;

/* NULL on failure. */
[[nodiscard]] client *client_add(client_list *clients, service *shared, int socket,
                                 const struct sockaddr *peer);
void client_remove(client_list *clients, client *gone);

/* Whether the connection comes from a process of the user that the server runs as. */
bool client_is_own_user(client *self);

void client_reset_clock(client *self);

/* Time that the server spends working is not held against the client. */
void client_stop_clock(client *self);
void client_start_clock(client *self, size_t bytes_received);

/* Reads and discards until the client hangs up, or has sent `most` bytes and run out of time. */
void client_linger(client *self, uint64_t most);

/* Drops the clients whose time is up, and notes those that have left. To be called often. */
void clients_watch(client_list *clients);
void clients_drop_all(client_list *clients);
