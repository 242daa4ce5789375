/* GET /v1/runs/{run} and GET /v1/runs/{run}/compare: the report on a run's rows. */
#include "server/routes/runs/routes.h"

#include "api/evaluation/time_filter.h"
#include "server/routes/runs/paging.h"
#include "server/runs/option_scope.h"
#include "server/store/database.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct reporting {
    request *req;
    run_reading reading;
    char etag[sizeof "W/\"-0123456789abcdef\"" + ID_LENGTH];
    bool unchanged; /* the client has this report */
} reporting;

bool admit_report(request *req)
{
    return admit_to_runs(req) && options_suit_report(&req->ctx, evaluator_options(req->evaluator));
}

static bool digest_pair(void *argument, const char *name, const char *value)
{
    digest_text(argument, name);
    digest_text(argument, value);
    return true;
}

/* Any option counts unless it is known not to. The reading takes in the range that `from` and `to`
 * come to, so a step is the same to every series that has it. */
static bool digest_if_it_counts(void *argument, const char *name, const char *value)
{
    const option which = option_named(name, strlen(name));
    return which == OPTION_FROM || which == OPTION_TO || which == OPTION_FORMAT ||
           which == OPTION_PLOT || is_paging_option(name) || digest_pair(argument, name, value);
}

run_reading reading_for(request *req, evaluator *job, const char *run_name)
{
    run_reading made = {job, req->service->resources, req->service->results,
                        .whole.name = run_name};
    request_each_query(req, digest_if_it_counts, &made.inputs);
    return made;
}

/* The run's revision, and a digest of all else that shapes the reply. Weak, because the reply may
 * be compressed. */
static void make_etag(reporting *job)
{
    evaluator *asked = job->req->evaluator;
    digest all = run_reading_digest(&job->reading);
    digest_pair(&all, cutline_version(), evaluator_media_type(asked));
    digest_text(&all, evaluator_is_comparing(asked) ? "comparison" : "report");
    request_each_query(job->req, digest_pair, &all);
    uint64_t start;
    memcpy(&start, all.bytes, sizeof start);
    snprintf(job->etag, sizeof job->etag, "W/\"%s-%016" PRIx64 "\"", job->reading.whole.revision,
             start);
}

/* No tag can hold a quote, so ours is in the list wherever its quoted text is. */
static bool client_has(const request *req, const char *etag)
{
    const char *held = req->if_none_match;
    return held && (is_wildcard(held) || strstr(held, etag + strlen("W/")));
}

static bool read_run(connection *db, void *argument)
{
    reporting *job = argument;
    const run *whole = &job->reading.whole;
    if (!run_reading_open(db, &job->reading))
        return false;
    if (!whole->id)
        return true;
    const preconditions guard = {.if_match = job->req->if_match};
    if (!preconditions_hold(db->ctx, guard, whole, nullptr, true))
        return false;
    make_etag(job);
    job->unchanged = client_has(job->req, job->etag);
    return job->unchanged || run_reading_load(&job->reading);
}

static bool answer(const reporting *job)
{
    request *req = job->req;
    return job->unchanged ? reply_begin(&req->reply, 304, nullptr) != nullptr
                          : evaluator_name_source(req->evaluator, req->parameters[0]) &&
                                reply_report(&req->reply, req->evaluator);
}

/* Returns false. */
static bool advise_on_size(request *req, bool of_whole_run)
{
    problem *failure = &req->ctx.problem;
    request_resources_explain(req->resources, failure);
    return of_whole_run && failure->kind == PROBLEM_LIMIT_EXCEEDED &&
           problem_add(failure, " A long run can be read with `from`, `to` or `step`.");
}

bool route_run_report(request *req)
{
    reporting job = {req, .reading = reading_for(req, req->evaluator, req->parameters[0])};
    const bool of_whole_run = !asks_for_times(evaluator_options(req->evaluator));
    bool done = evaluator_check_options(req->evaluator) &&
                store_read(&req->ctx, req->service->runs, read_run, &job) &&
                (job.reading.whole.id || refuse_unknown_run(req)) && answer(&job) &&
                reply_add_header(&req->reply, "Cache-Control", "private, no-cache") &&
                reply_add_header(&req->reply, "ETag", job.etag);
    run_reading_free(&req->ctx, &job.reading);
    return done || advise_on_size(req, of_whole_run);
}
