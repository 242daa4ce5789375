/* The open connections, and the watch over them. */
#include "server/http/client.h"

#include "server/monitoring/counters.h"
#include "server/resources/clock.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>

constexpr int64_t NEVER = INT64_MAX;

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

void client_reset_clock(client *self)
{
    self->deadline = clock_now() + idle_time(self);
}

void client_stop_clock(client *self)
{
    self->time_left = atomic_exchange(&self->deadline, NEVER) - clock_now();
}

void client_start_clock(client *self, size_t bytes_moved)
{
    int64_t rate = (int64_t)self->service->settings.min_bytes_per_second;
    int64_t time_left = self->time_left + (int64_t)bytes_moved * SECOND / rate;
    self->deadline = clock_now() + (time_left < idle_time(self) ? time_left : idle_time(self));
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

void clients_watch(client_list *clients)
{
    int64_t now = clock_now();
    pthread_mutex_lock(&clients->lock);
    for (client *each = LIST_FIRST(&clients->all); each; each = LIST_NEXT(each, link)) {
        if (each->deadline < now) {
            each->timed_out = true;
            drop(each);
        } else if (each->awaiting && has_hung_up(each)) {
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
