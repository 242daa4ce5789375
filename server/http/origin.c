/* What pages from other origins may do through their visitors' browsers. */
#include "server/http/origin.h"

#include "server/http/router.h"

#include <string.h>
#include <strings.h>

/* Steps to the next entry of the list, and returns its length; 0 at the end. */
static size_t next_origin(const char **list, size_t previous_length)
{
    if (!*list)
        return 0;
    *list += previous_length;
    *list += strspn(*list, ", ");
    return strcspn(*list, ", ");
}

static bool is_listed(const settings *chosen, const char *origin, size_t origin_length)
{
    const char *entry = chosen->cors_origins;
    for (size_t length = 0; (length = next_origin(&entry, length));)
        if (origin_length == length && strncasecmp(origin, entry, length) == 0)
            return true;
    return false;
}

bool origin_is_listed(const settings *chosen, const char *origin)
{
    return origin && is_listed(chosen, origin, strlen(origin));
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

/* An image tag sends no Origin, but its Referer begins with one. */
bool comes_from_listed_page(const request *req)
{
    const settings *chosen = &req->service->settings;
    const char *origin = request_header(req, "Origin");
    if (origin || !chosen->cors_origins)
        return origin_is_listed(chosen, origin);
    const char *page = request_header(req, "Referer");
    const char *slashes = page ? strstr(page, "//") : nullptr;
    return slashes && is_listed(chosen, page, (size_t)(strchrnul(slashes + 2, '/') - page));
}

static bool header_is(const request *req, const char *name, const char *value)
{
    const char *given = request_header(req, name);
    return given && strcmp(given, value) == 0;
}

/* To a browser, every port of localhost is the same site, so "same-site" is no sign of trust. */
bool check_fetch_site(request *req, bool allow_navigation)
{
    const char *site = request_header(req, "Sec-Fetch-Site");
    if (!site || strcmp(site, "same-origin") == 0 || strcmp(site, "none") == 0)
        return true;
    return (allow_navigation && header_is(req, "Sec-Fetch-Dest", "document")) ||
           comes_from_listed_page(req) ||
           problem_set(&req->ctx.problem, PROBLEM_FORBIDDEN,
                       "A page from another origin made this request. Add that origin to the "
                       "server's --cors-origins.");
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
           reply_add_header(&req->reply, "Access-Control-Allow-Headers",
                            "Authorization, Content-Encoding, Content-Type, If-Match, "
                            "If-None-Match, X-Request-Id") &&
           reply_add_header(&req->reply, "Access-Control-Max-Age", "3600");
}
