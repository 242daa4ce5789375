/* Runs the real executable, $CUTLINE_BIN or else the one built beside the tests, and talks to it
 * through libcurl. A suite gets this by linking `http_harness`. */
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <sys/types.h>

/* A list for `flags` or `headers`. */
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, nullptr})

typedef struct test_server {
    pid_t pid;
    uint16_t port;
    char url[64];    /* http://127.0.0.1:PORT */
    char folder[64]; /* its own, and its $XDG_STATE_HOME; removed when it stops */
} test_server;

/* Starts `cutline serve --port 0` with `flags`, which may be NULL, and waits until it listens.
 * It inherits the environment and resource limits, and dies with the calling thread. */
test_server server_start(const char *const *flags);

/* What it has written so far to "stdout" or "stderr". The caller frees it. */
char *server_output(const test_server *server, const char *stream);

/* Sends SIGTERM, and fails the test unless the exit status is 0, as it is not after a sanitizer's
 * report. */
void server_stop(test_server *server);

/* Waits for an end that the test has brought about, and returns the exit status. */
int server_wait(test_server *server);

/* Sends SIGKILL, and waits for the end. */
void server_kill(test_server *server);

/* Runs the executable to its end and returns the exit status. The caller frees `output`, which is
 * its stdout and then its stderr. */
int cutline_run(const char *const *arguments, char **output);

/* The caller frees it. Fails the test if the file cannot be read. */
char *file_text(const char *folder, const char *name);

typedef struct http_request {
    const char *method;         /* default: POST with a body, else GET */
    const char *path;           /* with the query; sent as it is */
    const char *const *headers; /* may be NULL */
    const char *body;
    size_t length;                   /* default: strlen(body) */
    const char *trusted_certificate; /* a PEM file, for HTTPS */
} http_request;

typedef struct http_reply {
    long status; /* 0 if none came */
    char *body;  /* terminated */
    size_t length;
    json_t *json;    /* NULL unless the body is JSON */
    json_t *headers; /* by lower-case name */
} http_reply;

/* Asserts nothing, so any thread may call it. */
http_reply http_send(const test_server *server, http_request request);
http_reply http_get(const test_server *server, const char *path);
http_reply http_post(const test_server *server, const char *path, const char *body);

/* `name` is in lower case. NULL if absent. */
const char *http_header(const http_reply *reply, const char *name);

/* As json_at, in the body. */
json_t *http_json(const http_reply *reply, const char *path);
double http_number(const http_reply *reply, const char *path);    /* NaN if it is none */
const char *http_text(const http_reply *reply, const char *path); /* "" if it is none */

void http_note_header(http_reply *reply, const char *line, size_t length);
void http_reply_free(http_reply *reply);

/* Ends the test unless the reply has this status. Frees it. */
void expect_status(http_reply reply, long status);

/* Fails the test unless the reply is a problem document with this status and code. Frees it. */
void expect_problem(http_reply reply, long status, const char *code);
