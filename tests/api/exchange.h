/* Sends a body through the whole of api/, as the server would, and checks the reply. */
#pragma once

#include "api/base/limit.h"
#include "tests/json_at.h"

#include <criterion/criterion.h>
#include <jansson.h>

/* In bodies, queries and expectations, ' stands for ". */
typedef struct exchange {
    const char *body;
    const char *query; /* name=value&name=value, not escaped; or NULL */
    bool comparing;
    const limits *limits;      /* NULL for the defaults */
    size_t failing_allocation; /* from 1; 0 for none */
    size_t read_size;          /* how the reply is read out; 0 for large pieces */
    size_t allocations;        /* set by send_request */
} exchange;

/* The report or the problem; free it. Fails the test if memory is leaked. */
char *send_request(exchange *request);
json_t *send_for_json(exchange request);

/* `expected` is an object of paths and their values. Numbers may be out by 1e-12, "(absent)" asks
 * that the path lead nowhere, and a string that starts with ~ need only occur in the value's JSON.
 */
void expect_reply(exchange request, const char *expected);

#define EXPECT(body_, query_, expected)                                                            \
    expect_reply((exchange){.body = (body_), .query = (query_)}, expected)

/* Expects a problem with this code, whose detail holds `words`. */
#define REFUSED(body, query, code, words)                                                          \
    EXPECT(body, query, "{'code':'" code "','detail':'~" words "'}")

void expect_same_reply(exchange first, exchange second);
