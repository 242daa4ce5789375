/* A body and what must come of it, however it arrives. */
#pragma once

#include "tests/input/reading.h"

#include <stdcountof.h>

typedef struct example {
    const char *body;
    const char *outcome; /* as read_body describes it */
    const char *says;    /* a part of the problem's detail */
    const char *query, *type;
    bool comparing;
    size_t length; /* of a body that holds zeros */
} example;

/* Reads the body whole, split at every byte, byte by byte, and with each allocation failing in
 * turn. Unless `format` is BODY_UNKNOWN, also through windows of every size, on threads or not. */
void check_example(example given, body_format format);

#define CHECK_EXAMPLES(format, ...)                                                                \
    do {                                                                                           \
        const example all[] = {__VA_ARGS__};                                                       \
        for (size_t i = 0; i < countof(all); i++)                                                  \
            check_example(all[i], format);                                                         \
    } while (0)

/* JSON with ' for ", to spare the backslashes. It lasts for some hundreds of calls. */
const char *quoted(const char *text);

/* The caller frees `at`. */
span gzipped(span plain);
