/* GET /v1/runs: a page of the runs, by name. */
#include "server/routes/runs/routes.h"

#include "api/output/json_syntax.h"
#include "server/routes/runs/listed_numbers.h"
#include "server/routes/runs/paging.h"
#include "server/runs/option_scope.h"
#include "server/store/database.h"

#include <stdio.h>
#include <string.h>

typedef struct listing {
    request *req;
    paging page;
    const char *prefix;
    bool with_numbers;
    char next[MAX_NAME_BYTES + 1]; /* empty on the last page */
} listing;

static bool read_option(void *argument, const char *name, const char *value)
{
    listing *job = argument;
    if (is_paging_option(name))
        return paging_set(job->req, &job->page, name, value);
    if (!is_listing_option(name))
        return true;
    if (job->prefix)
        return refuse_repeated_option(job->req, name);
    job->prefix = value;
    return true;
}

/* Each column but the last is a member of the same name. */
static bool write_run(connection *db, const listing *job, sqlite3_stmt *row)
{
    document *out = &job->req->reply.body;
    const int members = sqlite3_column_count(row) - 1;
    for (int i = 0; i < members; i++) {
        document_printf(out, "%s\"%s\":", i > 0 ? "," : "{", sqlite3_column_name(row, i));
        if (sqlite3_column_type(row, i) == SQLITE_INTEGER)
            document_printf(out, "%lld", sqlite3_column_int64(row, i));
        else
            write_json_string(out, sql_text(row, i));
    }
    duration keep = {};
    if (run_options_keep(db->ctx, sql_text(row, members), &keep) && (keep.ms || keep.months))
        put_string(out, KEY("keep"), duration_format(keep).text);
    const bool done = !job->with_numbers || listed_numbers_write(job->req, db, sql_text(row, 0));
    document_text(out, "}");
    return done;
}

static bool write_page(connection *db, void *argument)
{
    listing *job = argument;
    const uint64_t most = paging_limit(&job->page);
    sqlite3_stmt *row = runs_after(db, paging_after(&job->page), job->prefix ? job->prefix : "");
    for (uint64_t count = 0; count < most && sql_step(db, row); count++) {
        document_text(&job->req->reply.body, count > 0 ? "," : "");
        if (!write_run(db, job, row))
            return false;
        if (count + 1 == most)
            snprintf(job->next, sizeof job->next, "%s", sql_text(row, 0));
    }
    if (job->next[0] && !sql_step(db, row))
        job->next[0] = '\0';
    return !db->failed;
}

bool route_list_runs(request *req)
{
    listing job = {.req = req};
    document_text(reply_begin(&req->reply, 200, "application/json"), "{\"runs\":[");
    return request_each_query(req, read_option, &job) &&
           listed_numbers_check(req, &job.with_numbers) &&
           store_read(&req->ctx, req->service->runs, write_page, &job) &&
           paging_finish(req, job.next[0] ? job.next : nullptr);
}
