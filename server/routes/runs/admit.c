/* Who may reach stored runs. Unlike an evaluation they hold data, so they are closed by default. */
#include "server/routes/runs/routes.h"

#include "server/http/access.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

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
static bool is_local_caller(request *req)
{
    const settings *chosen = &req->service->settings;
    const char *host = request_header(req, "Host"), *origin = request_header(req, "Origin");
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

static bool may_reach_runs(request *req)
{
    const service *shared = req->service;
    if (!shared->runs)
        return problem_set(&req->ctx.problem, PROBLEM_NOT_FOUND,
                           "This server keeps no runs: it was started with --runs off.");
    if (shared->settings.token) /* which the request has shown */
        return true;
    if (!shared->on_loopback)
        return problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                           "Other machines can reach this server, so runs are closed until it has "
                           "a token. Start it with --token or CUTLINE_TOKEN.");
    return is_local_caller(req);
}

/* Clients drop "." and ".." from a URL, so a run of that name could not be asked for. */
static bool is_usable_name(const char *name)
{
    if (strlen(name) > MAX_NAME_BYTES || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return false;
    while (*name) {
        utf8proc_int32_t point;
        utf8proc_ssize_t bytes = utf8proc_iterate((const utf8proc_uint8_t *)name,
                                                  (utf8proc_ssize_t)strlen(name), &point);
        if (bytes < 0 || utf8proc_category(point) == UTF8PROC_CATEGORY_CC)
            return false;
        name += bytes;
    }
    return true;
}

bool admit_to_runs(request *req)
{
    if (!may_reach_runs(req))
        return false;
    for (size_t i = 0; i < REQUEST_MAX_PARAMETERS; i++)
        if (req->parameters[i] && !is_usable_name(req->parameters[i]))
            return problem_set(&req->ctx.problem, PROBLEM_MALFORMED_REQUEST,
                               "A %s's name must be at most %d bytes of UTF-8 with no control "
                               "characters, and not \".\" or \"..\".",
                               i == 0 ? "run" : "batch", MAX_NAME_BYTES);
    return true;
}

bool refuse_unknown_run(request *req)
{
    return problem_set(&req->ctx.problem, PROBLEM_NOT_FOUND,
                       "There is no run \"%s\". GET /v1/runs lists those that there are.",
                       req->parameters[0]);
}
