/* From a method and a path to a row of the route table. */
#include "server/http/router.h"

#include <microhttpd.h>
#include <stdio.h>
#include <string.h>

/* Gives the offset in `path` at which each parameter starts, and how many there are; -1 if the
 * path does not fit the pattern. */
static int match_path(const char *pattern, const char *path, size_t starts[REQUEST_MAX_PARAMETERS])
{
    int count = 0;
    size_t at = 0;
    for (; *pattern; pattern++) {
        if (*pattern == '{' && count < (int)REQUEST_MAX_PARAMETERS) {
            size_t length = strcspn(path + at, "/");
            if (length == 0)
                return -1;
            starts[count++] = at;
            at += length;
            pattern = strchr(pattern, '}');
        } else if (*pattern != path[at++]) {
            return -1;
        }
    }
    return path[at] ? -1 : count;
}

bool list_methods(request *req, const char *path, char methods[METHOD_LIST_SIZE])
{
    methods[0] = '\0';
    for (size_t i = 0; i < req->service->route_count; i++) {
        const route *row = &req->service->routes[i];
        size_t starts[REQUEST_MAX_PARAMETERS];
        size_t used = strlen(methods);
        if (match_path(row->path, path, starts) >= 0)
            snprintf(methods + used, METHOD_LIST_SIZE - used, "%s%s", used ? ", " : "",
                     strcmp(row->method, "GET") == 0 ? "GET, HEAD" : row->method);
    }
    return methods[0] || problem_set(&req->ctx.problem, PROBLEM_NOT_FOUND,
                                     "There is nothing at %.200s. Send predictions to "
                                     "POST /v1/evaluate; /openapi.json lists every route.",
                                     path);
}

static void take_parameters(request *req, char *path, const size_t *starts, int count)
{
    for (int i = 0; i < count; i++) {
        char *parameter = path + starts[i];
        *strchrnul(parameter, '/') = '\0';
        MHD_http_unescape(parameter);
        req->parameters[i] = parameter;
    }
}

const route *find_route(request *req, const char *method, char *path)
{
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (size_t i = 0; i < req->service->route_count; i++) {
        const route *row = &req->service->routes[i];
        size_t starts[REQUEST_MAX_PARAMETERS];
        int count = strcmp(row->method, wanted) == 0 ? match_path(row->path, path, starts) : -1;
        if (count >= 0) {
            take_parameters(req, path, starts, count);
            return row;
        }
    }
    char methods[METHOD_LIST_SIZE];
    if (list_methods(req, path, methods) && reply_add_header(&req->reply, "Allow", methods))
        problem_set(&req->ctx.problem, PROBLEM_METHOD_NOT_ALLOWED, "%.200s takes %s, not %.20s.",
                    path, methods, method);
    return nullptr;
}
