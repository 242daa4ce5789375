/* Who may reach stored runs. Unlike an evaluation they hold data, so they are closed by default. */
#include "server/routes/runs/routes.h"

#include "server/http/access.h"

#include <string.h>
#include <utf8proc.h>

static bool may_reach_runs(request *req)
{
    const service *shared = req->service;
    if (!shared->runs)
        return problem_set(&req->ctx.problem, PROBLEM_NOT_FOUND,
                           "This server keeps no runs: it was started with --runs off.");
    return check_data_access(req);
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
    if (!may_reach_runs(req) || !request_join_header(req, "If-Match", &req->if_match) ||
        !request_join_header(req, "If-None-Match", &req->if_none_match))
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
