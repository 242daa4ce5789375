/* GET /v1/runs/{run}/batches: a page of a run's batches, by name. */
#include "server/routes/runs/routes.h"

#include "api/output/json_syntax.h"
#include "server/routes/runs/paging.h"
#include "server/store/database.h"

#include <inttypes.h>

typedef struct listing {
    request *req;
    run whole;
    paging page;
    batch_list found; /* one more than the page holds, unless it is the last */
} listing;

static bool read_option(void *argument, const char *name, const char *value)
{
    listing *job = argument;
    return is_paging_option(name)
               ? paging_set(job->req, &job->page, name, value)
               : problem_set(&job->req->ctx.problem, PROBLEM_UNKNOWN_OPTION,
                             "The list of batches has no option \"%.80s\". It takes limit and "
                             "after.",
                             name);
}

static bool write_batch(connection *db, const listing *job, const stored_batch *batch)
{
    document *out = &job->req->reply.body;
    manifest described = {};
    const bool read = batch_read_manifest(db, &job->whole, batch, &described);
    put_syntax(out, ITEM, "{");
    put_string(out, KEY("batch"), batch->name);
    document_printf(out, ",\"rows\":%" PRIu64 ",\"bytes\":%" PRIu64, manifest_rows_sent(&described),
                    manifest_stored_bytes(&described));
    put_string(out, KEY("first"), instant_format(batch->times.from).text);
    put_string(out, KEY("last"), instant_format(batch->times.to - 1).text);
    document_text(out, "}");
    manifest_free(db->ctx, &described);
    return read;
}

static bool write_page(connection *db, void *argument)
{
    listing *job = argument;
    const size_t most = paging_limit(&job->page);
    bool done = run_find(db, &job->whole) &&
                (!job->whole.id ||
                 batches_after(db, &job->whole, paging_after(&job->page), most + 1, &job->found));
    for (size_t i = 0; done && i < job->found.count && i < most; i++)
        done = write_batch(db, job, &job->found.items[i]);
    return done;
}

bool route_list_batches(request *req)
{
    listing job = {req, .whole.name = req->parameters[0]};
    document_text(reply_begin(&req->reply, 200, "application/json"), "{\"batches\":[");
    bool done = request_each_query(req, read_option, &job) &&
                store_read(&req->ctx, req->service->runs, write_page, &job) &&
                (job.whole.id || refuse_unknown_run(req));
    const size_t most = paging_limit(&job.page);
    done = done &&
           paging_finish(req, job.found.count > most ? job.found.items[most - 1].name : nullptr);
    batch_list_free(&req->ctx, &job.found);
    run_free(&req->ctx, &job.whole);
    return done;
}
