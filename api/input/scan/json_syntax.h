/* JSON's grammar, over a window. It also allows NaN and Infinity, which Python writes. */
#pragma once

#include "api/input/scan/span.h"
#include "api/input/scan/window.h"

/* Where a scan stopped, and what should have stood there. */
typedef struct json_fault {
    const char *at, *expected;
} json_fault;

static inline const char *json_scan_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

static inline bool json_opens_container(const char *at)
{
    return *at == '[' || *at == '{';
}

/* The end of the value at `at`; NULL on a fault. Text is not checked to be UTF-8. */
const char *json_scan_value(const char *at, json_fault *fault);

/* Scans `"key" :` and the space after it. The key keeps its quotes. */
const char *json_scan_key(const char *at, span *key, json_fault *fault);

/* READ_MORE if the fault is only that the window has ended; else a problem. */
[[nodiscard]] progress json_refuse(context *ctx, const window *text, json_fault fault);

/* Steps through a scanned array or object. Start with {.at = its opening bracket}. */
typedef struct json_walk {
    const char *at;
    bool keyed;
    span key, value;
} json_walk;

bool json_walk_next(json_walk *walk);

/* The value under a key, given with its quotes, in a scanned object; else `at` is NULL. */
span json_member(const char *object, const char *key);

/* One element of a sequence that is read piece by piece. */
typedef struct json_element {
    const char *start, *next; /* `next` is past the comma and space, or the closer */
    span key, value;          /* no value where the sequence was empty */
    bool closes;
} json_element;

/* Scans the next element before `closer`: ']', '}', or 0 for values that merely follow each other.
 * Gives READ_ON, READ_MORE or READ_FAILED. */
[[nodiscard]] progress json_scan_element(context *ctx, const window *text, char closer, bool first,
                                         json_element *found);

/* Takes the space that may end a body. */
[[nodiscard]] progress json_scan_end(context *ctx, const window *text);

/* The text of a scanned string, which lasts until `space` is used again. */
[[nodiscard]] bool json_unquote(context *ctx, scratch *space, span string, span *text);
