/* cutline serve: starts the service, watches over it, and lets it finish on a signal. */
#include "server/cli/arguments.h"
#include "server/cli/commands.h"
#include "server/cli/startup.h"
#include "server/http/listener.h"
#include "server/monitoring/counters.h"
#include "server/resources/clock.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static constexpr int64_t TICK = 50 * MILLISECOND;

static const char usage[] =
    "Usage: cutline serve [FLAG...]\n\n"
    "Serves the HTTP API until SIGTERM or Ctrl-C. Each flag is also a variable, such as\n"
    "CUTLINE_MAX_BODY_BYTES; the flag wins. N may be written 1e9, 512M or 4G.\n\n";

/* Blocked before any thread starts, so that they come only to `tick`. */
static sigset_t block_stop_signals()
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    /* A closed log pipe or a file-size limit should fail one write, not end the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return signals;
}

static void announce(const listener *server)
{
    const service *shared = server->service;
    bool ipv6 = strchr(server->bound.text, ':');
    fprintf(stderr, "cutline listening on %s://%s%s%s:%u\n", shared->tls_key ? "https" : "http",
            ipv6 ? "[" : "", server->bound.text, ipv6 ? "]" : "", server->bound.port);

    if (!shared->on_loopback && !shared->settings.token)
        fputs("cutline: no token is set, so whoever can reach the port can use it.\n", stderr);
    for (char **variable = environ; *variable; variable++)
        if (settings_is_stray_variable(*variable))
            fprintf(stderr, "cutline: %.*s is not a setting, and is ignored.\n",
                    (int)strcspn(*variable, "="), *variable);
}

/* Does the periodic chores. False once a stop signal has come. */
static bool tick(listener *server, const sigset_t *stop_signals)
{
    clients_watch(&server->clients);
    resources_release_idle(server->service->resources);
    return sigtimedwait(stop_signals, nullptr, &(struct timespec){.tv_nsec = TICK}) < 0;
}

/* Returns how many requests were still under way at the deadline or at a second signal. */
static uint64_t drain(listener *server, const sigset_t *stop_signals)
{
    service *shared = server->service;
    const counters *totals = shared->counters;
    int64_t deadline = clock_now() + (int64_t)shared->settings.drain_seconds * SECOND;
    shared->draining = true;
    listener_stop_accepting(server);

    /* A connection that was only just accepted gets one tick to begin its request. */
    bool busy = totals->connections > 0;
    while (busy && clock_now() < deadline && tick(server, stop_signals))
        busy = totals->requests_in_flight > 0;
    return totals->requests_in_flight;
}

static int serve(listener *server, const sigset_t *stop_signals)
{
    announce(server);
    while (tick(server, stop_signals))
        continue;
    uint64_t unfinished = drain(server, stop_signals);
    listener_stop(server);
    if (unfinished == 0)
        return EXIT_SUCCESS;
    fprintf(stderr, "cutline: requests cut short: %" PRIu64 ". See --drain-seconds.\n", unfinished);
    return EXIT_FAILURE;
}

int command_serve(int argc, char **argv)
{
    if (asks_for_help(argc, argv)) {
        fputs(usage, stdout);
        settings_print_help(stdout, SETTINGS_SERVING);
        return EXIT_SUCCESS;
    }
    sigset_t stop_signals = block_stop_signals();
    service shared = {};
    listener server;
    problem failure;
    bool started = arguments_parse_serving(argv, &shared.settings, nullptr, &failure) &&
                   service_open(&shared, &failure) && listener_start(&server, &shared, &failure);
    int status = started ? serve(&server, &stop_signals) : report_failure(&failure);
    service_close(&shared);
    return status;
}
