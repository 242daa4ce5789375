/* A bare socket to the server. */
#include "tests/http/wire.h"

#include "server/http/address.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <netinet/tcp.h>

int wire_open(const test_server *server)
{
    problem failure;
    int wire = connect_to("127.0.0.1", server->port, 60, &failure);
    cr_assert(wire >= 0, "%s", failure.detail);
    setsockopt(wire, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return wire;
}

bool wire_send(int wire, const char *bytes, size_t length)
{
    return send(wire, bytes, length, MSG_NOSIGNAL) == (ssize_t)length;
}

bool wire_text(int wire, const char *text)
{
    return wire_send(wire, text, strlen(text));
}

int wire_begin_post(const test_server *server, const char *path, size_t length)
{
    int wire = wire_open(server);
    cr_assert(dprintf(wire, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n",
                      path, length) > 0);
    return wire;
}

static bool read_line(int wire, char *line, size_t capacity)
{
    for (size_t length = 0; length + 1 < capacity; length++) {
        ssize_t received = recv(wire, line + length, 1, 0);
        cr_assert(received >= 0 || errno != EAGAIN, "the server neither answers nor hangs up");
        if (received <= 0)
            return false;
        if (line[length] == '\n') {
            line[length + 1] = '\0';
            return true;
        }
    }
    return false;
}

http_reply wire_head(int wire)
{
    http_reply reply = {.headers = json_object()};
    char line[512];
    if (read_line(wire, line, sizeof line))
        reply.status = strtol(line + strlen("HTTP/1.1"), nullptr, 10);
    while (reply.status && read_line(wire, line, sizeof line) && line[0] != '\r')
        http_note_header(&reply, line, strlen(line));
    return reply;
}

http_reply wire_reply(int wire)
{
    http_reply reply = wire_head(wire);
    const char *length = http_header(&reply, "content-length");
    reply.length = length ? strtoul(length, nullptr, 10) : 0;
    reply.body = calloc(reply.length + 1, 1);
    if (reply.length > 0)
        cr_assert(recv(wire, reply.body, reply.length, MSG_WAITALL) == (ssize_t)reply.length);
    reply.json = json_loads(reply.body, 0, nullptr);
    return reply;
}
