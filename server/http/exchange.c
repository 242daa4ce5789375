/* One request's way from its first line to the last byte of its reply. */
#include "server/http/exchange.h"

#include "server/http/access.h"
#include "server/http/head.h"
#include "server/http/origin.h"
#include "server/http/router.h"
#include "server/http/target.h"
#include "server/monitoring/counters.h"
#include "server/monitoring/request_log.h"
#include "server/resources/arrow_module.h"
#include "server/resources/clock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A refused body up to this long is read and dropped, which keeps the connection usable. */
static constexpr size_t SHORT_BODY = 256 << 10;
/* These two are logged and counted, but there is nobody left to send them to. */
static constexpr unsigned STATUS_TOO_SLOW = 408;
static constexpr unsigned STATUS_INCOMPLETE = 499;

exchange *exchange_create(client *sender, struct MHD_Connection *connection, const char *target)
{
    target_parts parts = split_target(target);
    exchange *self = calloc(1, sizeof *self + parts.path_length + 1 + parts.host_length + 1);
    if (!self)
        return nullptr;
    memcpy(self->path, parts.path, parts.path_length);
    if (parts.host)
        self->req.host = memcpy(self->path + parts.path_length + 1, parts.host, parts.host_length);
    self->target_has_nul = strstr(target, "%00");
    self->started_at = clock_now();
    self->result.method = "";
    memcpy(self->result.client, sender->peer.text, sizeof self->result.client);

    request *req = &self->req;
    req->service = sender->service;
    req->resources = &self->resources;
    req->client = sender;
    req->connection = connection;
    req->ctx.limits = &req->service->settings.limits;
    req->ctx.runtime =
        request_resources_begin(&self->resources, req->service->resources, &sender->abandoned);
    req->ctx.background = &resources_background;
    req->ctx.decode_arrow = arrow_module_decode;
    req->reply.body.ctx = &req->ctx;
    self->output = (delivery){req, .result = &self->result};
    req->service->counters->requests_in_flight++;
    return self;
}

/* Frees at once what the request has gathered, as others may be waiting for the memory. */
static void release_data(exchange *self)
{
    evaluator_close(self->req.evaluator);
    self->req.evaluator = nullptr;
}

static void fail(exchange *self)
{
    self->failed = true;
    request_resources_explain(&self->resources, &self->req.ctx.problem);
    release_data(self);
}

static bool check_capacity(exchange *self)
{
    return !self->req.client->over_limit ||
           problem_set(&self->req.ctx.problem, PROBLEM_OVERLOADED,
                       "The server has its limit of %" PRIu64
                       " connections. Try again shortly, or raise --max-connections.",
                       self->req.service->settings.max_connections);
}

static bool open_evaluator(request *req, const route *found)
{
    evaluator_setup setup = {.comparing = found->comparing, .dialect = request_dialect(req)};
    req->evaluator = evaluator_open(&req->ctx, setup);
    return req->evaluator && read_query_options(req);
}

static bool begin_body(request *req, uint64_t length)
{
    evaluator_expect_body(req->evaluator, length);
    return evaluator_begin_body(req->evaluator, request_header(req, "Content-Type"),
                                request_header(req, "Content-Encoding"));
}

static bool takes_body(const route *found)
{
    return found && found->input == TAKES_BATCH;
}

/* All that can be settled before the body. */
static bool admit(exchange *self, const char *method, uint64_t length)
{
    request *req = &self->req;
    if (self->target_has_nul) /* libmicrohttpd would cut the value short there */
        return problem_set(&req->ctx.problem, PROBLEM_MALFORMED_REQUEST,
                           "The URL holds %%00. No name or value may hold a NUL.");
    if (is_preflight(req, method))
        return answer_preflight(req, self->path);

    const route *found = self->route = find_route(req, method, self->path);
    return found &&
           (found->public ||
            (check_capacity(self) && check_fetch_site(req, true) && check_token(req))) &&
           context_allows(&req->ctx, LIMIT_body_bytes, length) &&
           (found->input == TAKES_NOTHING || open_evaluator(req, found)) &&
           (!found->admit || found->admit(req)) && (!takes_body(found) || begin_body(req, length));
}

bool exchange_begin(exchange *self, const char *method)
{
    request *req = &self->req;
    client_stop_clock(req->client);
    self->begun = true;
    self->result.method = req->method = known_method(method);
    if (!req->host)
        req->host = request_header(req, "Host");
    choose_request_id(req, self->result.id);

    framing body;
    bool framed = read_framing(req, &body);
    if (!framed || !admit(self, method, body.length)) {
        fail(self);
        /* libmicrohttpd can reply now or after the whole body, but not in between. */
        self->body_unread =
            !framed || body.chunked || body.expects_continue || body.length > SHORT_BODY;
        self->output.closes_connection = self->body_unread;
    }
    client_reset_clock(req->client);
    return !self->body_unread || delivery_begin(&self->output, self->failed);
}

void exchange_receive(exchange *self, const char *bytes, size_t length)
{
    context *ctx = &self->req.ctx;
    client_stop_clock(self->req.client);
    self->result.bytes_in += length;
    if (!self->failed &&
        !(context_allows(ctx, LIMIT_body_bytes, self->result.bytes_in) &&
          (!takes_body(self->route) || evaluator_feed(self->req.evaluator, bytes, length))))
        fail(self);

    /* Bytes past the limit earn no time, which ends a body that never would. */
    bool within_limit = self->result.bytes_in <= ctx->limits->most[LIMIT_body_bytes];
    client_start_clock(self->req.client, within_limit ? length : 0);
}

static bool finish_reading(exchange *self)
{
    bool finished = evaluator_end_body(self->req.evaluator);
    self->result.rows = finished ? evaluator_table(self->req.evaluator)->rows : 0;
    return finished;
}

static bool run_handler(exchange *self)
{
    request *req = &self->req;
    const route *found = self->route;
    if (!found) /* a preflight, which has its answer */
        return true;
    if (takes_body(found) && !finish_reading(self))
        return false;
    if (found->input != TAKES_NOTHING)
        read_accepted_format(req);
    return found->handle(req) && !req->reply.body.failed;
}

bool exchange_answer(exchange *self)
{
    client_stop_clock(self->req.client);
    self->req.client->phase = CLIENT_WAITING;
    if (!self->failed && !run_handler(self))
        fail(self);
    self->req.client->phase = CLIENT_DOWNLOADING;
    client_reset_clock(self->req.client);

    bool cancelled = self->failed && self->req.client->abandoned;
    return !cancelled && delivery_begin(&self->output, self->failed);
}

static void record(exchange *self, bool completed)
{
    service *shared = self->req.service;
    outcome *result = &self->result;
    if (!completed && !self->body_unread) {
        bool slow = self->req.client->timed_out;
        result->status = slow ? STATUS_TOO_SLOW : STATUS_INCOMPLETE;
        result->code = slow ? "too_slow" : "incomplete";
    }
    if (strcmp(result->method, "HEAD") == 0)
        result->bytes_out = 0;
    result->route = self->route ? self->route->path : nullptr;
    result->route_index =
        self->route ? (size_t)(self->route - shared->routes) : shared->route_count;
    result->duration = clock_now() - self->started_at;
    counters_add(shared->counters, result);
    if (shared->log && !request_log_add(shared->log, result))
        shared->counters->dropped_log_lines++;
}

void exchange_end(exchange *self, bool completed)
{
    request *req = &self->req;
    record(self, completed);
    req->client->phase = CLIENT_UPLOADING;
    delivery_end(&self->output);
    release_data(self);
    context_free(&req->ctx, req->if_match);
    context_free(&req->ctx, req->if_none_match);
    request_resources_end(&self->resources);

    /* Closing a socket with unread bytes resets it, and a client that reads only once it has sent
     * everything would never see the reply. */
    client_reset_clock(req->client);
    if (completed && self->body_unread)
        client_linger(req->client, req->ctx.limits->most[LIMIT_body_bytes]);
    req->service->counters->requests_in_flight--;
    free(self);
}
