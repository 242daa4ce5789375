/* Who may call. */
#include "server/http/access.h"

#include "server/http/origin.h"

#include <arpa/inet.h>
#include <stdcountof.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The time taken depends on the length of `given` alone. */
static bool equals_secret(const char *given, const char *secret)
{
    size_t given_length = strlen(given);
    size_t secret_length = strlen(secret);
    volatile size_t difference = given_length ^ secret_length;
    for (size_t i = 0; i < given_length; i++)
        difference |= (unsigned char)(given[i] ^ secret[i % secret_length]);
    return difference == 0;
}

static const char *bearer_token(const request *req)
{
    static const char scheme[] = "Bearer ";
    const char *credentials = request_header(req, "Authorization");
    if (!credentials || strncasecmp(credentials, scheme, strlen(scheme)) != 0)
        return nullptr;
    credentials += strlen(scheme);
    return credentials + strspn(credentials, " ");
}

bool check_token(request *req)
{
    const settings *chosen = &req->service->settings;
    if (!chosen->token)
        return true;
    const char *given = bearer_token(req);
    if (given && equals_secret(given, chosen->token))
        return true;
    if (given && chosen->read_token && equals_secret(given, chosen->read_token))
        return strcmp(req->method, "GET") == 0 || strcmp(req->method, "HEAD") == 0 ||
               problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                           "This token may only read, with GET. Nothing was changed. Send the "
                           "server's --token for anything else.");
    return reply_add_header(&req->reply, "WWW-Authenticate", "Bearer") &&
           problem_set(&req->ctx.problem, PROBLEM_UNAUTHORIZED,
                       "%s Send the server's token as \"Authorization: Bearer TOKEN\".",
                       given ? "The token is wrong." : "The request has no token.");
}

/* `host` is a Host header: a name or an address, and perhaps a port. */
static bool names_this_machine(const char *host)
{
    bool bracketed = host[0] == '[';
    size_t length = strcspn(host + bracketed, bracketed ? "]" : ":");
    char name[INET6_ADDRSTRLEN];
    if (length >= sizeof name)
        return false;
    snprintf(name, sizeof name, "%.*s", (int)length, host + bracketed);

    struct in6_addr v6;
    struct in_addr v4;
    if (bracketed)
        return inet_pton(AF_INET6, name, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
    if (inet_pton(AF_INET, name, &v4) == 1)
        return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcasecmp(name, "localhost") == 0;
}

static bool is_own_origin(const settings *chosen, const char *origin, const char *host)
{
    const char *scheme = chosen->tls_cert ? "https://" : "http://";
    return host && strncasecmp(origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(origin + strlen(scheme), host) == 0;
}

/* Any web page can make its visitor's browser call a loopback port: from its own origin, or under
 * its own host name once that resolves to 127.0.0.1. */
static bool check_host_and_origin(request *req)
{
    const settings *chosen = &req->service->settings;
    const char *host = req->host, *origin = request_header(req, "Origin");
    if (host && !names_this_machine(host))
        return problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                           "With no token set, runs are served only as localhost or a loopback "
                           "address, not as \"%.80s\". Use one of those, or start the server with "
                           "--token.",
                           host);
    return !origin || is_own_origin(chosen, origin, host) || origin_is_listed(chosen, origin) ||
           problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                       "With no token set, runs are closed to pages from \"%.80s\". Add it to "
                       "--cors-origins, or start the server with --token.",
                       origin);
}

static bool check_not_forwarded(request *req)
{
    static const char *const names[] = {"Forwarded", "X-Forwarded-*", "X-Real-IP", "Via"};
    for (size_t i = 0; i < countof(names); i++)
        if (request_has_header(req, names[i]))
            return problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                               "With no token set, runs are closed to requests that came through "
                               "a proxy. Start the server with --token or CUTLINE_TOKEN.");
    return true;
}

/* A proxy need leave no mark on a request, but it seldom runs as the server's user. */
static bool check_own_user(request *req)
{
    return client_is_own_user(req->client) ||
           problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                       "With no token set, runs are served only to the user that the server runs "
                       "as, and this connection is not known to be theirs. Start the server with "
                       "--token or CUTLINE_TOKEN.");
}

bool check_data_access(request *req)
{
    const service *shared = req->service;
    if (shared->settings.token) /* which a gateway may have added to a form from any page */
        return check_fetch_site(req, strcmp(req->method, "GET") == 0);
    if (!shared->on_loopback)
        return problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                           "Other machines can reach this server, so runs are closed until it has "
                           "a token. Start it with --token or CUTLINE_TOKEN.");
    return check_host_and_origin(req) && check_not_forwarded(req) && check_own_user(req);
}
