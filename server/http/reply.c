/* What a handler answers. */
#include "server/http/reply.h"

#include <assert.h>
#include <string.h>

document *reply_begin(reply *out, unsigned status, const char *media_type)
{
    out->status = status;
    out->media_type = media_type;
    return &out->body;
}

bool reply_report(reply *out, evaluator *job)
{
    return evaluator_finish(job) &&
           evaluator_write(job, reply_begin(out, 200, evaluator_media_type(job)));
}

bool reply_add_header(reply *out, const char *name, const char *value)
{
    assert(out->header_count < REPLY_MAX_HEADERS);
    char *copy = context_string(out->body.ctx, value, strlen(value));
    if (copy)
        out->headers[out->header_count++] = (reply_header){name, copy};
    return copy;
}

void reply_free(reply *out)
{
    while (out->header_count > 0)
        context_free(out->body.ctx, out->headers[--out->header_count].value);
    document_free(&out->body);
}
