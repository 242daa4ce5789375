/* GET /v1/runs: a page of the runs, by name. */
#include "server/routes/runs/routes.h"

#include "api/output/json_syntax.h"
#include "server/store/database.h"
#include "server/store/run.h"

#include <stdio.h>
#include <string.h>

static constexpr int DEFAULT_LIMIT = 100;
static constexpr int MAX_LIMIT = 1000;

typedef struct listing {
    request *req;
    char *after;
    uint64_t limit;
    char next[MAX_NAME_BYTES + 1]; /* empty on the last page */
} listing;

static bool read_paging(void *argument, const char *name, const char *value)
{
    listing *page = argument;
    problem *failure = &page->req->ctx.problem;
    bool is_after = strcmp(name, "after") == 0;
    if (!is_after && strcmp(name, "limit") != 0)
        return problem_set(failure, PROBLEM_UNKNOWN_OPTION,
                           "The list of runs has no option \"%.80s\". It takes limit and after.",
                           name);
    if (is_after ? page->after != nullptr : page->limit != 0)
        return problem_set(failure, PROBLEM_INVALID_OPTION, "%s is given twice.", name);
    if (is_after)
        return (page->after = context_string(&page->req->ctx, value, strlen(value)));
    return (option_parse_whole(value, &page->limit) && page->limit >= 1 &&
            page->limit <= MAX_LIMIT) ||
           problem_set(failure, PROBLEM_INVALID_OPTION,
                       "limit must be a whole number from 1 to %d, not \"%.80s\".", MAX_LIMIT,
                       value);
}

/* Each column is a member of the same name. */
static void write_run(document *out, sqlite3_stmt *row)
{
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        document_printf(out, "%s\"%s\":", i > 0 ? "," : "{", sqlite3_column_name(row, i));
        if (sqlite3_column_type(row, i) == SQLITE_INTEGER)
            document_printf(out, "%lld", sqlite3_column_int64(row, i));
        else
            write_json_string(out, sql_text(row, i));
    }
    document_text(out, "}");
}

static bool write_page(connection *db, void *argument)
{
    listing *page = argument;
    document *out = &page->req->reply.body;
    sqlite3_stmt *row = runs_after(db, page->after ? page->after : "");
    for (uint64_t count = 0; count < page->limit && sql_step(db, row); count++) {
        document_text(out, count > 0 ? "," : "");
        write_run(out, row);
        if (count + 1 == page->limit)
            snprintf(page->next, sizeof page->next, "%s", sql_text(row, 0));
    }
    if (page->next[0] && !sql_step(db, row))
        page->next[0] = '\0';
    return !db->failed;
}

bool route_list_runs(request *req)
{
    listing page = {.req = req};
    bool done = request_each_query(req, read_paging, &page);
    page.limit = page.limit ? page.limit : DEFAULT_LIMIT;

    document *out = reply_begin(&req->reply, 200, "application/json");
    document_text(out, "{\"runs\":[");
    done = done && store_read(&req->ctx, req->service->runs, write_page, &page);
    document_text(out, "],\"next\":");
    if (page.next[0])
        write_json_string(out, page.next);
    else
        document_text(out, "null");
    document_text(out, "}\n");
    context_free(&req->ctx, page.after);
    return done && reply_add_header(&req->reply, "Cache-Control", "no-store");
}
