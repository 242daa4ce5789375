/* What a handler answers. It only describes the reply: compression, the headers that every reply
 * has, and sending come after it returns. */
#pragma once

#include "api/evaluator.h"

constexpr size_t REPLY_MAX_HEADERS = 6;

typedef struct reply_header {
    const char *name;
    char *value;
} reply_header;

typedef struct reply {
    unsigned status;
    const char *media_type; /* NULL with no body */
    document body;
    /* The Content-Security-Policy. NULL gives markup one that allows only inline styles. */
    const char *security_policy;
    reply_header headers[REPLY_MAX_HEADERS];
    size_t header_count;
} reply;

/* Sets the status and the media type, a string that lasts, and gives the body to append to.
 * A handler need not check the appends: a body that has `failed` becomes a 503. */
document *reply_begin(reply *out, unsigned status, const char *media_type);

/* Finishes the evaluation, and gives a 200 with its report. */
[[nodiscard]] bool reply_report(reply *out, evaluator *job);

/* `name` must last, and `value` is copied. Headers are kept if the handler then fails. */
bool reply_add_header(reply *out, const char *name, const char *value);

void reply_free(reply *out);
