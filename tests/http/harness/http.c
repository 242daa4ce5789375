/* Sends requests through libcurl, and reads their replies. */
#include "tests/http/harness/harness.h"

#include "tests/json_at.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <curl/curl.h>
#include <math.h>

static constexpr int TIMEOUT_SECONDS = 120;

void http_note_header(http_reply *reply, const char *line, size_t length)
{
    char *name = strndup(line, length);
    char *value = strchr(name, ':');
    if (value) {
        *value++ = '\0';
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        value += strspn(value, " ");
        json_object_set_new(reply->headers, name, json_stringn(value, strcspn(value, "\r\n")));
    }
    free(name);
}

static size_t on_header(char *line, size_t size, size_t length, void *reply)
{
    http_note_header(reply, line, size * length);
    return length;
}

static void describe(CURL *curl, const test_server *server, const http_request *request)
{
    curl_easy_setopt(curl, CURLOPT_URL, server->url);
    curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, request->path);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    if (request->trusted_certificate)
        curl_easy_setopt(curl, CURLOPT_CAINFO, request->trusted_certificate);
    if (request->method) {
        curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
        curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(request->method, "HEAD") == 0));
    }
    if (request->body) {
        size_t length = request->length ? request->length : strlen(request->body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)length);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    }
}

http_reply http_send(const test_server *server, http_request request)
{
    http_reply reply = {.headers = json_object()};
    FILE *body = open_memstream(&reply.body, &reply.length);
    struct curl_slist *headers = nullptr;
    for (const char *const *header = request.headers; header && *header; header++)
        headers = curl_slist_append(headers, *header);

    CURL *curl = curl_easy_init();
    describe(curl, server, &request);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &reply);
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);

    fclose(body);
    reply.json = json_loadb(reply.body, reply.length, JSON_REJECT_DUPLICATES, nullptr);
    return reply;
}

http_reply http_get(const test_server *server, const char *path)
{
    return http_send(server, (http_request){.path = path});
}

http_reply http_post(const test_server *server, const char *path, const char *body)
{
    return http_send(server, (http_request){.path = path, .body = body});
}

const char *http_header(const http_reply *reply, const char *name)
{
    return json_string_value(json_object_get(reply->headers, name));
}

json_t *http_json(const http_reply *reply, const char *path)
{
    return json_at(reply->json, path);
}

double http_number(const http_reply *reply, const char *path)
{
    const json_t *value = http_json(reply, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *http_text(const http_reply *reply, const char *path)
{
    const char *text = json_string_value(http_json(reply, path));
    return text ? text : "";
}

void http_reply_free(http_reply *reply)
{
    free(reply->body);
    json_decref(reply->json);
    json_decref(reply->headers);
    *reply = (http_reply){};
}

void expect_status(http_reply reply, long status)
{
    cr_assert(reply.status == status, "wanted %ld, got %ld %.500s", status, reply.status,
              reply.body);
    http_reply_free(&reply);
}

void expect_problem(http_reply reply, long status, const char *code)
{
    const char *type = http_header(&reply, "content-type");
    cr_expect(reply.status == status && strcmp(http_text(&reply, "code"), code) == 0,
              "wanted %ld %s, got %ld %.500s", status, code, reply.status, reply.body);
    cr_expect(type && strcmp(type, "application/problem+json") == 0);
    cr_expect(http_number(&reply, "status") == (double)status);
    cr_expect(*http_text(&reply, "detail"));
    http_reply_free(&reply);
}
