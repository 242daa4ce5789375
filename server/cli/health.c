/* cutline health: asks the server that has the same settings for /healthz, where there is no curl.
 */
#include "server/cli/arguments.h"
#include "server/cli/commands.h"
#include "server/http/address.h"
#include "server/settings.h"

#include <gnutls/gnutls.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static constexpr int TIMEOUT_SECONDS = 3;
static constexpr size_t STATUS_LINE_SIZE = 64;

static const char usage[] =
    "Usage: cutline health [FLAG...]\n\n"
    "Exits 0 if the server answers /healthz, else 1. It takes the flags and variables of\n"
    "`cutline serve`, and goes by --host, --port and whether --tls-cert is set.\n";

static const char probe[] = "GET /healthz HTTP/1.0\r\n\r\n";
static const char healthy[] = "HTTP/1.1 200 ";

static bool ask_plainly(int socket, char answer[STATUS_LINE_SIZE])
{
    return send(socket, probe, strlen(probe), 0) > 0 &&
           recv(socket, answer, STATUS_LINE_SIZE - 1, MSG_WAITALL) > 0;
}

/* The certificate goes unchecked: it names the service, not this address, and nothing secret is
 * sent. */
static bool ask_over_tls(int socket, char answer[STATUS_LINE_SIZE])
{
    gnutls_certificate_credentials_t credentials;
    gnutls_session_t session;
    if (gnutls_certificate_allocate_credentials(&credentials) < 0)
        return false;
    bool answered = false;
    if (gnutls_init(&session, GNUTLS_CLIENT) >= 0) {
        gnutls_set_default_priority(session);
        gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials);
        gnutls_transport_set_int(session, socket);
        answered = gnutls_handshake(session) >= 0 &&
                   gnutls_record_send(session, probe, strlen(probe)) > 0 &&
                   gnutls_record_recv(session, answer, STATUS_LINE_SIZE - 1) > 0;
        gnutls_deinit(session);
    }
    gnutls_certificate_free_credentials(credentials);
    return answered;
}

static bool is_healthy(const settings *chosen, problem *failure)
{
    /* To Linux, connecting to 0.0.0.0 or :: means loopback. */
    int socket = connect_to(chosen->host, (uint16_t)chosen->port, TIMEOUT_SECONDS, failure);
    if (socket < 0)
        return false;
    char answer[STATUS_LINE_SIZE] = "";
    bool answered = chosen->tls_cert ? ask_over_tls(socket, answer) : ask_plainly(socket, answer);
    close(socket);
    return (answered && strncmp(answer, healthy, strlen(healthy)) == 0) ||
           problem_set(failure, PROBLEM_OVERLOADED, "The server did not answer /healthz with 200.");
}

int command_health(int argc, char **argv)
{
    if (asks_for_help(argc, argv)) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    signal(SIGPIPE, SIG_IGN);
    settings chosen;
    problem failure;
    bool passed =
        arguments_parse_serving(argv, &chosen, nullptr, &failure) && is_healthy(&chosen, &failure);
    return passed ? EXIT_SUCCESS : report_failure(&failure);
}
