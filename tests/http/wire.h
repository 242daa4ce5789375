/* A bare socket to the server, for what libcurl is too well-mannered to send. */
#pragma once

#include "tests/http/harness/harness.h"

int wire_open(const test_server *server);

/* False once the server has hung up. */
bool wire_send(int wire, const char *bytes, size_t length);
bool wire_text(int wire, const char *text);

/* Opens a connection, and sends the head of a POST whose body has `length` bytes. */
int wire_begin_post(const test_server *server, const char *path, size_t length);

/* Reads a status line and headers, and nothing after them. */
http_reply wire_head(int wire);

/* Reads one reply that has a Content-Length. Its status is 0 if the server hung up first. */
http_reply wire_reply(int wire);
