/* The open connections, and the watch over them. */
#include "server/http/client.h"

#include "server/http/socket_owner.h"
#include "server/monitoring/counters.h"
#include "server/resources/clock.h"

#include <errno.h>
#include <linux/tcp.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

static constexpr int64_t NEVER = INT64_MAX;
static constexpr double LONGEST_EARNED_SECONDS = 1e6; /* far from overflowing a deadline */

/* A reader's kernel acknowledges nothing more until a good part of its buffer is free, so steady
 * reading shows only in steps. A download may earn the time for this much beyond --idle-seconds. */
static constexpr uint64_t UNSEEN_PROGRESS = 512 << 10;

static int64_t idle_time(const client *self)
{
    return (int64_t)self->service->settings.idle_seconds * SECOND;
}

client *client_add(client_list *clients, service *shared, int socket, const struct sockaddr *peer)
{
    client *self = malloc(sizeof *self);
    if (!self)
        return nullptr;
    *self = (client){.service = shared, .socket = socket, .peer = address_of(peer)};
    self->over_limit = ++shared->counters->connections > shared->settings.max_connections;
    client_reset_clock(self);

    pthread_mutex_lock(&clients->lock);
    LIST_INSERT_HEAD(&clients->all, self, link);
    pthread_mutex_unlock(&clients->lock);
    return self;
}

void client_remove(client_list *clients, client *gone)
{
    pthread_mutex_lock(&clients->lock);
    LIST_REMOVE(gone, link);
    pthread_mutex_unlock(&clients->lock);
    gone->service->counters->connections--;
    free(gone);
}

bool client_is_own_user(client *self)
{
    uid_t owner;
    if (!self->own_user)
        self->own_user =
            self->peer.loopback && find_peer_owner(self->socket, &owner) && owner == geteuid();
    return self->own_user;
}

void client_reset_clock(client *self)
{
    self->deadline = clock_now() + idle_time(self);
}

void client_stop_clock(client *self)
{
    self->time_left = atomic_exchange(&self->deadline, NEVER) - clock_now();
}

static int64_t time_earned(const client *self, uint64_t bytes)
{
    double seconds = (double)bytes / (double)self->service->settings.min_bytes_per_second;
    return (int64_t)(fmin(seconds, LONGEST_EARNED_SECONDS) * (double)SECOND);
}

static int64_t shorter(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

void client_start_clock(client *self, size_t bytes_received)
{
    int64_t used = idle_time(self) - shorter(self->time_left, idle_time(self));
    self->deadline =
        clock_now() + self->time_left + shorter(time_earned(self, bytes_received), used);
}

void client_linger(client *self, uint64_t most)
{
    char discarded[64 << 10];
    uint64_t total = 0;
    shutdown(self->socket, SHUT_WR);
    while (!self->abandoned) {
        poll(&(struct pollfd){.fd = self->socket, .events = POLLIN}, 1, -1);
        ssize_t length = recv(self->socket, discarded, sizeof discarded, 0);
        if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
            return;
        if (length > 0 && (total += (uint64_t)length) <= most) {
            client_stop_clock(self);
            client_start_clock(self, (size_t)length);
        }
    }
}

static bool has_hung_up(const client *self)
{
    return poll(&(struct pollfd){.fd = self->socket, .events = POLLRDHUP}, 1, 0) > 0;
}

/* Its thread wakes to a dead socket, and cleans up as after any disconnection. */
static void drop(client *self)
{
    self->abandoned = true;
    shutdown(self->socket, SHUT_RDWR);
}

/* Moves the deadline by what the client has downloaded since it was last moved. The end of a reply
 * may still lie in the kernel's buffer after its request has ended. */
static void add_download_time(client *self, int64_t deadline)
{
    struct tcp_info state = {};
    getsockopt(self->socket, IPPROTO_TCP, TCP_INFO, &state, &(socklen_t){sizeof state});
    if (self->phase != CLIENT_DOWNLOADING && state.tcpi_notsent_bytes == 0)
        return;
    int64_t earned = shorter(time_earned(self, state.tcpi_bytes_acked - self->acknowledged),
                             idle_time(self) + time_earned(self, UNSEEN_PROGRESS));
    if (atomic_compare_exchange_strong(&self->deadline, &deadline, deadline + earned))
        self->acknowledged = state.tcpi_bytes_acked;
}

static bool is_out_of_time(client *self, int64_t now)
{
    int64_t deadline = self->deadline;
    if (deadline >= now)
        return false;
    add_download_time(self, deadline);
    return self->deadline < now;
}

void clients_watch(client_list *clients)
{
    int64_t now = clock_now();
    pthread_mutex_lock(&clients->lock);
    for (client *each = LIST_FIRST(&clients->all); each; each = LIST_NEXT(each, link)) {
        if (is_out_of_time(each, now)) {
            each->timed_out = true;
            drop(each);
        } else if (each->phase == CLIENT_WAITING && has_hung_up(each)) {
            each->abandoned = true;
        }
    }
    pthread_mutex_unlock(&clients->lock);
}

void clients_drop_all(client_list *clients)
{
    pthread_mutex_lock(&clients->lock);
    for (client *each = LIST_FIRST(&clients->all); each; each = LIST_NEXT(each, link))
        drop(each);
    pthread_mutex_unlock(&clients->lock);
}
