/* Reads a body in a chosen way and describes the outcome as text, for tests and fuzzers. */
#pragma once

#include "api/input/arrow/abi.h"
#include "api/input/text.h"

typedef struct reading {
    const char *query; /* name=value&name=value, not escaped */
    const char *type, *encoding;
    bool comparing;
    const limits *limits;

    size_t first_piece, piece; /* how the body is split; 0 is all that is left */
    size_t window;             /* if set, the text stage is fed directly, as `format` */
    body_format format;
    size_t threads;            /* 0 for no parallel_for; 1 runs the tasks last to first */
    size_t failing_allocation; /* from 1 */
    bool round_labels;         /* describes number labels by their doubles */

    /* Results. */
    size_t allocations, peak_bytes, parallel_calls;
    problem problem;
} reading;

/* A table is described as "labels=a,b scores=1|2,3|4 dropped=1 ignored=id", with any cost_ratio
 * and seed; a failure as "!code column=c row=1". The caller frees it. Aborts on a leak. */
char *read_body(span body, reading *how);

/* The same for a stream, which it releases. */
char *read_stream(struct ArrowArrayStream *stream, reading *how);

static inline span text_span(const char *text)
{
    return (span){text, strlen(text)};
}
