/* What the tests of runs share: a server, a store that outlasts it, and ways to look at both. */
#pragma once

#include "tests/http/harness/harness.h"

#include <criterion/criterion.h>
#include <sys/stat.h>

#define TWO_ROWS "{\"labels\":[0,1],\"scores\":[0.25,0.75]}"

/* Criterion gives each test a process of its own. */
extern test_server server;
extern char scratch[];    /* an empty folder */
extern char data_dir[];   /* two levels below it, and not made */
extern char store_path[]; /* the file in that */

#define RUNS_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 120)
void make_scratch();
void set_up(); /* the same, and starts the server */
void tear_down();

/* Starts the server on `data_dir` with more flags, which may be NULL. Stops one that is running. */
void start(const char *const *flags);
void stop();
void crash();

/* Paths go on from /v1/runs. */
http_reply put(const char *path, const char *body);
http_reply get(const char *path);
http_reply delete_run(const char *path);

/* Frees the reply. */
void expect_refusal(http_reply reply, long status, const char *code, const char *in_detail);

/* A PUT of a new batch, which must succeed. */
void store(const char *path, const char *body);

/* The two must be equal but for `batches`. Frees both. */
void expect_same_report(http_reply stored, int batches, http_reply direct);

/* The same for a run, and `body` posted to /v1/evaluate with `query`. */
void expect_report(const char *path, int batches, const char *query, const char *body);

void expect_rows(const char *path, double rows);

typedef struct bytes {
    char *data;
    size_t length;
} bytes;

/* A safetensors body. Each label is a byte, and the scores are rounded to float32. */
bytes tensors(size_t rows, const uint8_t *labels, const double *scores);

/* Seeded rows, `positives` of them positive. */
bytes random_tensors(size_t rows, size_t positives, unsigned seed);

/* Frees the body. */
http_reply send_bytes(const char *method, const char *path, bytes body);

/* The first value that `sql` gives on the store, through a connection of the test's own. */
int64_t query_store(const char *sql);

bytes read_file(const char *path);
void write_file(const char *path, bytes content);
void remove_tree(const char *path);

/* Of the path that is `start` and then `rest`, which must exist. */
struct stat status_of(const char *start, const char *rest);

/* Frees `before`. */
void expect_unchanged(const char *path, bytes before);

/* A PUT to the run "big", of 60 kB. */
constexpr unsigned NUMBERED_ROWS = 10000;
http_reply put_numbered(unsigned number);

/* Each stops the server, and leaves nothing in `data_dir` but the store's file. */
void install_store(bytes content);
void install_sample(int format);

/* The runs that the first release wrote to its sample must be whole. */
void expect_format_1_runs();
