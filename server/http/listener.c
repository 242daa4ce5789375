/* The listening socket, and libmicrohttpd's callbacks. */
#include "server/http/listener.h"

#include "server/http/exchange.h"
#include "server/http/library_version.h"

#include <microhttpd.h>
#include <unistd.h>

/* Holds the headers and each piece of an upload. It is zeroed for every request. */
static constexpr size_t CONNECTION_BUFFER = 128 << 10;
static constexpr size_t THREAD_STACK = 2 << 20;

static void on_connection(void *argument, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event)
{
    listener *self = argument;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        if (*state)
            client_remove(&self->clients, *state);
        return;
    }
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    *state = client_add(&self->clients, self->service, socket, peer);
    if (!*state)
        shutdown(socket, SHUT_RDWR);
}

/* The one callback that sees the target before it is decoded. */
static void *on_request_line(void * /*argument*/, const char *target,
                             struct MHD_Connection *connection)
{
    client *sender =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    return sender && target ? exchange_create(sender, connection, target) : nullptr;
}

static enum MHD_Result on_request(void * /*argument*/, struct MHD_Connection * /*connection*/,
                                  const char * /*path*/, const char *method,
                                  const char * /*version*/, const char *bytes, size_t *length,
                                  void **state)
{
    exchange *current = *state;
    if (!current)
        return MHD_NO;
    if (!current->begun)
        return exchange_begin(current, method) ? MHD_YES : MHD_NO;
    if (*length == 0)
        return exchange_answer(current) ? MHD_YES : MHD_NO;
    exchange_receive(current, bytes, *length);
    *length = 0;
    return MHD_YES;
}

static void on_request_end(void * /*argument*/, struct MHD_Connection * /*connection*/,
                           void **state, enum MHD_RequestTerminationCode reason)
{
    if (*state)
        exchange_end(*state, reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    *state = nullptr;
}

static struct MHD_Daemon *start_daemon(listener *self)
{
    const service *shared = self->service;
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, shared->tls_certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, shared->tls_key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, nullptr},
    };
    /* Left to refuse such a path itself, it would answer in HTML, and leave no line in the log. */
    struct MHD_OptionItem newer[] = {
        {microhttpd_is_at_least("1.0.3") ? MICROHTTPD_ALLOW_NUL_IN_PATH : MHD_OPTION_END, 1,
         nullptr},
        {MHD_OPTION_END, 0, nullptr},
    };
    struct MHD_OptionItem all[] = {
        {MHD_OPTION_ARRAY, 0, newer},
        {MHD_OPTION_LISTEN_SOCKET, self->socket, nullptr},
        {MHD_OPTION_CONNECTION_LIMIT,
         (intptr_t)shared->settings.max_connections + CONNECTIONS_OVER_LIMIT, nullptr},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BUFFER, nullptr},
        {MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK, nullptr},
        {shared->tls_key ? MHD_OPTION_ARRAY : MHD_OPTION_END, 0, tls},
        {MHD_OPTION_END, 0, nullptr},
    };
    /* poll, since select stops at descriptor 1024. */
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     (shared->tls_key ? MHD_USE_TLS : 0);
    return MHD_start_daemon(flags, 0, nullptr, nullptr, on_request, nullptr, MHD_OPTION_ARRAY, all,
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, self,
                            MHD_OPTION_URI_LOG_CALLBACK, on_request_line, nullptr,
                            MHD_OPTION_NOTIFY_COMPLETED, on_request_end, nullptr, MHD_OPTION_END);
}

bool listener_start(listener *self, service *shared, problem *failure)
{
    const settings *chosen = &shared->settings;
    *self = (listener){.service = shared, .clients.lock = PTHREAD_MUTEX_INITIALIZER};
    self->socket = listen_on(chosen->host, (uint16_t)chosen->port, &self->bound, failure);
    if (self->socket < 0)
        return false;
    shared->on_loopback = self->bound.loopback;
    self->daemon = start_daemon(self);
    if (self->daemon)
        return true;
    if (shared->tls_key)
        return problem_set(failure, PROBLEM_INVALID_OPTION,
                           "--tls-cert and --tls-key must be a PEM certificate and its own "
                           "unencrypted PEM key.");
    return problem_set(failure, PROBLEM_OVERLOADED, "Cannot start the HTTP server.");
}

void listener_stop_accepting(listener *self)
{
    MHD_quiesce_daemon(self->daemon);
    shutdown(self->socket, SHUT_RDWR); /* or the kernel would go on queueing clients */
}

void listener_stop(listener *self)
{
    clients_drop_all(&self->clients);
    MHD_stop_daemon(self->daemon);
    close(self->socket);
}
