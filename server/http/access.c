/* Who may call. */
#include "server/http/access.h"

#include "server/http/router.h"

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
    const char *secret = req->service->settings.token;
    if (!secret)
        return true;
    const char *given = bearer_token(req);
    if (given && equals_secret(given, secret))
        return true;
    return reply_add_header(&req->reply, "WWW-Authenticate", "Bearer") &&
           problem_set(&req->ctx.problem, PROBLEM_UNAUTHORIZED,
                       "%s Send the server's token as \"Authorization: Bearer TOKEN\".",
                       given ? "The token is wrong." : "The request has no token.");
}

/* Steps to the next entry of the list, and returns its length; 0 at the end. */
static size_t next_origin(const char **list, size_t previous_length)
{
    if (!*list)
        return 0;
    *list += previous_length;
    *list += strspn(*list, ", ");
    return strcspn(*list, ", ");
}

bool origin_is_listed(const settings *chosen, const char *origin)
{
    const char *entry = origin ? chosen->cors_origins : nullptr;
    for (size_t length = 0; (length = next_origin(&entry, length));)
        if (strlen(origin) == length && strncasecmp(origin, entry, length) == 0)
            return true;
    return false;
}

bool check_origin_list(const settings *chosen, problem *failure)
{
    const char *entry = chosen->cors_origins;
    for (size_t length = 0; (length = next_origin(&entry, length));) {
        const char *mark = memmem(entry, length, "://", 3);
        const char *host = mark ? mark + 3 : entry + length;
        if (host == entry + length || host + strcspn(host, "/*, ") != entry + length)
            return problem_set(failure, PROBLEM_INVALID_OPTION,
                               "--cors-origins takes origins such as https://example.com:8443, "
                               "with no path or wildcard, not \"%.*s\".",
                               (int)length, entry);
    }
    return true;
}

bool is_preflight(const request *req, const char *method)
{
    return strcmp(method, "OPTIONS") == 0 && request_header(req, "Origin") &&
           request_header(req, "Access-Control-Request-Method");
}

bool answer_preflight(request *req, const char *path)
{
    if (!origin_is_listed(&req->service->settings, request_header(req, "Origin")))
        return problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                           "The page's origin is not in the server's --cors-origins.");
    char methods[METHOD_LIST_SIZE];
    reply_begin(&req->reply, 204, nullptr);
    return list_methods(req, path, methods) &&
           reply_add_header(&req->reply, "Access-Control-Allow-Methods", methods) &&
           reply_add_header(
               &req->reply, "Access-Control-Allow-Headers",
               "Authorization, Content-Encoding, Content-Type, If-None-Match, X-Request-Id") &&
           reply_add_header(&req->reply, "Access-Control-Max-Age", "3600");
}
