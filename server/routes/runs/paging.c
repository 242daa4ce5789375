#include "server/routes/runs/paging.h"

#include "api/output/json_syntax.h"

#include <string.h>

static constexpr int DEFAULT_LIMIT = 100;
static constexpr int MAX_LIMIT = 1000;

bool is_paging_option(const char *name)
{
    return strcmp(name, "after") == 0 || strcmp(name, "limit") == 0;
}

bool refuse_repeated_option(request *req, const char *name)
{
    return problem_set(&req->ctx.problem, PROBLEM_INVALID_OPTION, "%s is given twice.", name);
}

bool paging_set(request *req, paging *page, const char *name, const char *value)
{
    const bool is_after = strcmp(name, "after") == 0;
    if (is_after ? page->after != nullptr : page->limit != 0)
        return refuse_repeated_option(req, name);
    if (is_after) {
        page->after = value;
        return true;
    }
    return (option_parse_whole(value, &page->limit) && page->limit >= 1 &&
            page->limit <= MAX_LIMIT) ||
           problem_set(&req->ctx.problem, PROBLEM_INVALID_OPTION,
                       "limit must be a whole number from 1 to %d, not \"%.80s\".", MAX_LIMIT,
                       value);
}

uint64_t paging_limit(const paging *page)
{
    return page->limit ? page->limit : DEFAULT_LIMIT;
}

bool paging_finish(request *req, const char *last_name)
{
    document *out = &req->reply.body;
    document_text(out, "],\"next\":");
    if (last_name)
        write_json_string(out, last_name);
    else
        document_text(out, "null");
    document_text(out, "}\n");
    return reply_add_header(&req->reply, "Cache-Control", "no-store");
}
