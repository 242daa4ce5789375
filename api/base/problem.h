/* Why a request failed, in the shape of an RFC 9457 problem document. */
#pragma once

#include "api/base/message.h"

/* X(name, code, status, title) */
#define PROBLEMS(X)                                                                                \
    X(MALFORMED_BODY, "malformed_body", 400, "The body cannot be parsed")                          \
    X(MALFORMED_REQUEST, "malformed_request", 400, "The request is malformed")                     \
    X(UNKNOWN_OPTION, "unknown_option", 400, "Unknown option")                                     \
    X(INVALID_OPTION, "invalid_option", 400, "Invalid option")                                     \
    X(UNAUTHORIZED, "unauthorized", 401, "A valid token is needed")                                \
    X(FORBIDDEN, "forbidden", 403, "Forbidden")                                                    \
    X(NOT_FOUND, "not_found", 404, "Not found")                                                    \
    X(METHOD_NOT_ALLOWED, "method_not_allowed", 405, "Method not allowed")                         \
    X(PRECONDITION_FAILED, "precondition_failed", 412, "A precondition does not hold")             \
    X(LIMIT_EXCEEDED, "limit_exceeded", 413, "A limit is exceeded")                                \
    X(UNSUPPORTED_FORMAT, "unsupported_format", 415, "Unsupported format")                         \
    X(NO_ROWS, "no_rows", 422, "There are no rows")                                                \
    X(MISSING_COLUMN, "missing_column", 422, "A column is missing")                                \
    X(AMBIGUOUS_COLUMN, "ambiguous_column", 422, "Several columns fit one role")                   \
    X(SHAPE_MISMATCH, "shape_mismatch", 422, "Lengths or widths differ")                           \
    X(MISSING_VALUE, "missing_value", 422, "A value is missing")                                   \
    X(INVALID_VALUE, "invalid_value", 422, "A value is unusable")                                  \
    X(AMBIGUOUS_LABELS, "ambiguous_labels", 422, "The labels are ambiguous")                       \
    X(UNKNOWN_LABEL, "unknown_label", 422, "A label is not among the classes")                     \
    X(TRANSFORM_NEEDED, "transform_needed", 422, "The scores need a transform")                    \
    X(BATCH_MISMATCH, "batch_mismatch", 422, "The batch does not fit the run")                     \
    X(STORAGE_FAILED, "storage_failed", 500, "Storage failed")                                     \
    X(OVERLOADED, "overloaded", 503, "The server is full")                                         \
    X(CANCELLED, "cancelled", 503, "The work was stopped")                                         \
    X(STORAGE_FULL, "storage_full", 507, "Storage is full")

typedef enum problem_kind : uint8_t {
#define X(name, code, status, title) PROBLEM_##name,
    PROBLEMS(X)
#undef X
        PROBLEM_KIND_COUNT
} problem_kind;

/* The strings may hold users' bytes, even invalid UTF-8: writers make them safe. */
typedef struct problem {
    problem_kind kind;
    char detail[MESSAGE_BYTES]; /* what was found, and what to change */
    mentions named;             /* the options in `detail` */
    char column[128];           /* empty where none applies */
    int64_t row;                /* from 0; -1 where none applies */
    int64_t line;               /* from 1; -1 where none applies */
} problem;

/* Fills `out`, with no column, row or line. Returns false, for `return problem_set(...)`.
 * The format puts options between backticks: see api/base/message.h. */
[[gnu::format(printf, 3, 4)]]
bool problem_set(problem *out, problem_kind kind, const char *format, ...);

/* Goes on with the detail of a problem that is set. Returns false. */
[[gnu::format(printf, 2, 3)]]
bool problem_add(problem *out, const char *format, ...);

/* Spells the options in the detail for a front end. */
void problem_spell(problem *out, dialect spoken);

/* Adds a place to a problem that is set; NULL and -1 leave a part as it is. Returns false. */
bool problem_locate(problem *out, const char *column, int64_t row, int64_t line);

/* Starts the detail with a name, such as a file's, and a colon. Returns false. */
bool problem_prefix(problem *out, const char *name);

/* Starts the detail with the line or the row, for those who read nothing else. Returns false. */
bool problem_state_place(problem *out);

/* For a failed allocation. Returns false. */
bool problem_out_of_memory(problem *out);

const char *problem_code(problem_kind kind);
const char *problem_title(problem_kind kind);
unsigned problem_status(problem_kind kind);
