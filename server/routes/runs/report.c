/* GET /v1/runs/{run}: the report over all of a run's batches. */
#include "server/routes/runs/routes.h"

#include "api/batches/manifest.h"
#include "api/evaluation/time_filter.h"
#include "server/runs/merge.h"
#include "server/runs/option_scope.h"
#include "server/store/database.h"

#include <inttypes.h>
#include <string.h>

typedef struct reading {
    request *req;
    run whole;
    char etag[sizeof "W/\"-01234567\"" + ID_LENGTH];
    bool unchanged; /* the client has this report */
} reading;

bool admit_report(request *req)
{
    return admit_to_runs(req) && options_suit_report(&req->ctx, evaluator_options(req->evaluator));
}

static bool digest_pair(void *argument, const char *name, const char *value)
{
    uint32_t *digest = argument;
    *digest = checksum_text(checksum_text(*digest, name), value);
    return true;
}

/* The run's revision, and a digest of all else that shapes the reply. Weak, because the reply may
 * be compressed. */
static void make_etag(reading *job)
{
    const char *const *formats = option_describe(OPTION_FORMAT)->choices;
    uint32_t digest = 0;
    digest_pair(&digest, cutline_version(),
                formats[evaluator_options(job->req->evaluator)->format]);
    request_each_query(job->req, digest_pair, &digest);
    const time_range range =
        chosen_range(evaluator_options(job->req->evaluator)); /* now-7d moves */
    digest_pair(&digest, instant_format(range.from).text, instant_format(range.to).text);
    snprintf(job->etag, sizeof job->etag, "W/\"%s-%08" PRIx32 "\"", job->whole.revision, digest);
}

/* No tag can hold a quote, so ours is in the list wherever its quoted text is. */
static bool client_has(const request *req, const char *etag)
{
    const char *held = request_header(req, "If-None-Match");
    return held && (strcmp(held, "*") == 0 || strstr(held, etag + strlen("W/")));
}

static bool read_run(connection *db, void *argument)
{
    reading *job = argument;
    request *req = job->req;
    if (!run_find(db, &job->whole))
        return false;
    if (!job->whole.id)
        return true;
    preconditions guard = {.if_match = request_header(req, "If-Match")};
    if (!preconditions_hold(db->ctx, guard, &job->whole, nullptr, true))
        return false;
    make_etag(job);
    job->unchanged = client_has(req, job->etag);
    return job->unchanged ||
           (run_options_apply(db->ctx, job->whole.options, evaluator_options(req->evaluator),
                              PROBLEM_INVALID_OPTION) &&
            merge_run(db, &job->whole, asks_for_times(evaluator_options(req->evaluator)),
                      evaluator_table(req->evaluator),
                      &evaluator_options(req->evaluator)->drop_missing));
}

static bool answer(const reading *job)
{
    request *req = job->req;
    if (job->unchanged) {
        reply_begin(&req->reply, 304, nullptr);
        return true;
    }
    evaluator_count_batches(req->evaluator, job->whole.batches);
    return reply_report(&req->reply, req->evaluator);
}

bool route_run_report(request *req)
{
    reading job = {req, .whole.name = req->parameters[0]};
    bool done = store_read(&req->ctx, req->service->runs, read_run, &job) &&
                (job.whole.id || refuse_unknown_run(req)) && answer(&job) &&
                reply_add_header(&req->reply, "Cache-Control", "private, no-cache") &&
                reply_add_header(&req->reply, "ETag", job.etag);
    run_free(&req->ctx, &job.whole);
    return done;
}
