/* Puts a request's reply, or its problem, on the wire. */
#include "server/http/delivery.h"

#include "api/output/writer.h"
#include "server/http/gzip.h"
#include "server/http/library_version.h"
#include "server/http/negotiation.h"
#include "server/http/origin.h"

#include <microhttpd.h>
#include <stdcountof.h>
#include <string.h>

static constexpr size_t PIECE = 64 << 10;

static const char strict_policy[] = "default-src 'none'; style-src 'unsafe-inline'; "
                                    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static size_t read_body(delivery *self, char *buffer, size_t capacity)
{
    return self->encoder ? gzip_encoder_read(self->encoder, buffer, capacity)
                         : document_read(&self->req->reply.body, buffer, capacity);
}

static ssize_t read_piece(void *argument, uint64_t /*position*/, char *buffer, size_t capacity)
{
    delivery *self = argument;
    client_stop_clock(self->req->client);
    size_t length = read_body(self, buffer, capacity);
    client_start_clock(self->req->client, 0);
    self->result->bytes_out += length;
    return length > 0 ? (ssize_t)length : MHD_CONTENT_READER_END_OF_STREAM;
}

/* Given no length, libmicrohttpd 0.9 ends the reply to a HEAD with a last chunk, which the client
 * takes for the start of the next reply. */
static struct MHD_Response *measured_response(delivery *self)
{
    client *asker = self->req->client;
    char discarded[16 << 10];
    uint64_t total = 0;
    client_stop_clock(asker);
    asker->phase = CLIENT_WAITING;
    for (size_t length; (length = read_body(self, discarded, sizeof discarded)); total += length)
        if (asker->abandoned)
            return nullptr;
    client_start_clock(asker, 0);
    return MHD_create_response_from_callback(total, 1, read_piece, self, nullptr);
}

/* A 304 may state only the length that a 200 would have, and finding that is the work it saves.
 * libmicrohttpd 0.9 leaves the length out only where closing the connection ends the reply. */
static struct MHD_Response *not_modified_response(delivery *self)
{
    bool can_omit_length = microhttpd_is_at_least("1.0");
    struct MHD_Response *response = MHD_create_response_from_callback(
        can_omit_length ? 0 : MHD_SIZE_UNKNOWN, 1, read_piece, self, nullptr);
    if (response)
        MHD_set_response_options(response,
                                 can_omit_length ? MICROHTTPD_HEAD_ONLY_RESPONSE
                                                 : MHD_RF_HTTP_VERSION_1_0_ONLY,
                                 MHD_RO_END);
    return response;
}

static bool should_compress(const delivery *self)
{
    const document *body = &self->req->reply.body;
    return body->length > 0 && gzip_is_preferred(request_header(self->req, "Accept-Encoding"),
                                                 body->deferred ? SIZE_MAX : body->length,
                                                 self->req->client->peer.loopback);
}

static struct MHD_Response *body_response(delivery *self)
{
    document *body = &self->req->reply.body;
    if (self->req->reply.status == MHD_HTTP_NOT_MODIFIED)
        return not_modified_response(self);
    if (should_compress(self))
        self->encoder = gzip_encoder_open(body); /* short of memory, it goes plain */

    if (self->encoder || body->deferred) {
        if (strcmp(self->req->method, "HEAD") == 0)
            return measured_response(self);
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE, read_piece, self,
                                                 nullptr);
    }
    self->result->bytes_out = body->length;
    return MHD_create_response_from_buffer(body->length, body->text, MHD_RESPMEM_PERSISTENT);
}

/* Written outside the budget, since a full budget is one of the things that it has to report. */
static struct MHD_Response *problem_response(delivery *self)
{
    problem *failure = &self->req->ctx.problem;
    problem_spell(failure, request_dialect(self->req));
    context unbudgeted = {};
    document body = {.ctx = &unbudgeted};
    write_problem_json(&body, failure);

    struct MHD_Response *response =
        body.failed
            ? nullptr
            : MHD_create_response_from_buffer(body.length, body.text, MHD_RESPMEM_MUST_COPY);
    reply_begin(&self->req->reply, problem_status(failure->kind), "application/problem+json");
    self->result->code = problem_code(failure->kind);
    self->result->bytes_out = body.length;
    document_free(&body);
    return response;
}

static const char *security_policy(const reply *out)
{
    if (out->security_policy)
        return out->security_policy;
    bool markup =
        out->media_type && (strstr(out->media_type, "html") || strstr(out->media_type, "xml"));
    return markup ? strict_policy : nullptr;
}

static bool add_headers(const delivery *self, struct MHD_Response *response)
{
    const request *req = self->req;
    const reply *out = &req->reply;
    const char *origin = request_header(req, "Origin");
    bool shared = origin_is_listed(&req->service->settings, origin);
    bool last = self->closes_connection || self->req->client->over_limit || req->service->draining;
    const struct {
        const char *name, *value; /* left out where the value is NULL */
    } headers[] = {
        {"Content-Type", out->media_type},
        {"Content-Encoding", self->encoder ? "gzip" : nullptr},
        {"Content-Security-Policy", security_policy(out)},
        {"Cross-Origin-Resource-Policy",
         comes_from_listed_page(req) ? "cross-origin" : "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"X-Request-Id", self->result->id},
        {"Vary", "Accept, Accept-Encoding, Origin"},
        {"Retry-After", out->status == MHD_HTTP_SERVICE_UNAVAILABLE ? "1" : nullptr},
        {"Access-Control-Allow-Origin", shared ? origin : nullptr},
        {"Access-Control-Expose-Headers", shared ? "*" : nullptr},
        {"Connection", last ? "close" : nullptr},
    };
    for (size_t i = 0; i < countof(headers); i++)
        if (headers[i].value &&
            !MHD_add_response_header(response, headers[i].name, headers[i].value))
            return false;
    for (size_t i = 0; i < out->header_count; i++)
        if (!MHD_add_response_header(response, out->headers[i].name, out->headers[i].value))
            return false;
    return true;
}

bool delivery_begin(delivery *self, bool failed)
{
    struct MHD_Response *response = failed ? problem_response(self) : body_response(self);
    self->result->status = self->req->reply.status;
    if (!response)
        return false;
    bool queued = add_headers(self, response) &&
                  MHD_queue_response(self->req->connection, self->result->status, response);
    MHD_destroy_response(response);
    return queued;
}

void delivery_end(delivery *self)
{
    gzip_encoder_close(self->encoder);
    reply_free(&self->req->reply);
}
