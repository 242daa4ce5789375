/* What a request's first line and headers say. */
#include "server/http/head.h"

#include "api/output/writer.h"
#include "server/http/query.h"

#include <microhttpd.h>
#include <stdcountof.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static bool consists_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

typedef struct framing_walk {
    framing *body;
    int headers; /* that say where the body ends */
    bool understood;
} framing_walk;

static enum MHD_Result visit_header(void *argument, enum MHD_ValueKind /*kind*/, const char *name,
                                    const char *value)
{
    framing_walk *walk = argument;
    if (strcasecmp(name, "Content-Length") == 0) {
        walk->headers++;
        walk->understood &= consists_of(value, DIGITS);
        walk->body->length = strtoull(value, nullptr, 10);
    } else if (strcasecmp(name, "Transfer-Encoding") == 0) {
        walk->headers++;
        walk->body->chunked = strcasecmp(value, "chunked") == 0;
        walk->understood &= walk->body->chunked;
    } else if (strcasecmp(name, "Expect") == 0) {
        walk->body->expects_continue = true;
    } else if (strpbrk(name, " \t")) { /* a proxy might trim it into one of the above */
        walk->understood = false;
    }
    return MHD_YES;
}

bool read_framing(request *req, framing *body)
{
    *body = (framing){};
    framing_walk walk = {.body = body, .understood = true};
    MHD_get_connection_values(req->connection, MHD_HEADER_KIND, visit_header, &walk);
    return (walk.understood && walk.headers <= 1) ||
           problem_set(&req->ctx.problem, PROBLEM_MALFORMED_REQUEST,
                       "Send either one Content-Length or \"Transfer-Encoding: chunked\", "
                       "and no header with a space in its name. Compression is named in "
                       "Content-Encoding.");
}

static bool set_option(void *argument, const char *name, const char *value)
{
    request *req = argument;
    return set_query_option(&req->ctx, req->evaluator, name, value);
}

bool read_query_options(request *req)
{
    return request_each_query(req, set_option, req);
}

void read_accepted_format(request *req)
{
    options *chosen = evaluator_options(req->evaluator);
    if (options_has(chosen, OPTION_FORMAT))
        return;
    /* The last format has the same media type as text, so only `format` chooses it. */
    const char *types[FORMAT_PROMETHEUS];
    for (output_format format = FORMAT_JSON; format < FORMAT_PROMETHEUS; format++)
        types[format] = format_media_type(format);
    chosen->format = (output_format)request_preferred_type(req, types, FORMAT_PROMETHEUS);
}

/* Keeps snprintf, which is slow to warm up, off the path of a small request. */
static void write_hexadecimal(char *text, uint64_t number)
{
    for (int shift = 60; shift >= 0; shift -= 4)
        *text++ = (DIGITS "abcdef")[number >> shift & 0xF];
    *text = '\0';
}

void choose_request_id(const request *req, char id[REQUEST_ID_SIZE])
{
    const char *given = request_header(req, "X-Request-Id");
    if (given && strlen(given) < REQUEST_ID_SIZE && consists_of(given, LETTERS DIGITS "-_.:"))
        memcpy(id, given, strlen(given) + 1);
    else
        write_hexadecimal(id, req->service->next_request_id++);
}

const char *known_method(const char *method)
{
    static const char *const methods[] = {"POST", "GET", "PUT", "DELETE", "HEAD", "OPTIONS"};
    for (size_t i = 0; i < countof(methods); i++)
        if (strcmp(method, methods[i]) == 0)
            return methods[i];
    return "other";
}
