/* Batches whose answers are known, and what the tests expect of a server. */
#pragma once

#include "tests/http/harness/harness.h"

#define EVALUATE "/v1/evaluate"

/* Three of its four pairs are in order. */
#define SMALL_BATCH "{\"labels\": [0, 0, 1, 1], \"scores\": [0.1, 0.4, 0.35, 0.8]}"
constexpr double SMALL_AUROC = 0.75;

/* JSON with an even number of rows, whose scores rise while the labels alternate 0, 1. The caller
 * frees it. */
char *ladder_batch(size_t rows);

/* The k-th of m positives outranks k negatives. */
double ladder_auroc(size_t rows);

/* Frees the reply. */
void expect_auroc(http_reply reply, double auroc);

/* `value` is NULL for a header that must be absent. */
void expect_header(const http_reply *reply, const char *name, const char *value);

/* Frees the reply, which must be a 413 that names the flag. */
void expect_limit(http_reply reply, const char *flag);

/* Runs the executable, whose output must contain `words`. */
void expect_exit(const char *const *arguments, int status, const char *words);

/* A sample in /metrics, by its name and labels; NaN if absent. */
double metric(const test_server *server, const char *sample);

/* Fails the test unless the sample comes to lie in the range within a minute. */
void await_metric(const test_server *server, const char *sample, double least, double most);

/* Expects that earlier requests end and leave no memory, and that the next is answered right. */
void expect_unharmed(const test_server *server);
