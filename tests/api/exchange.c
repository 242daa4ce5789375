/* Runs a request on counted memory, and compares JSON. */
#include "tests/api/exchange.h"

#include "api/evaluator.h"
#include "api/output/writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct ledger {
    exchange *request;
    size_t live_blocks;
} ledger;

static void *counted_reallocate(void *argument, void *block, size_t size)
{
    ledger *memory = argument;
    if (size == 0) {
        memory->live_blocks -= block != nullptr;
        free(block);
        return nullptr;
    }
    if (++memory->request->allocations == memory->request->failing_allocation)
        return nullptr;
    memory->live_blocks += block == nullptr;
    return realloc(block, size);
}

static char *with_double_quotes(const char *text)
{
    char *copy = strdup(text ? text : "");
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

static bool apply_query(evaluator *job, const char *query)
{
    char *copy = with_double_quotes(query), *rest = copy;
    bool ok = true;
    for (char *value; ok && (value = strsep(&rest, "&")) && *value;) {
        const char *name = strsep(&value, "=");
        ok = evaluator_set(job, name, value);
    }
    free(copy);
    return ok;
}

static bool read_body(evaluator *job, const exchange *request)
{
    char *body = with_double_quotes(request->body);
    bool ok =
        evaluator_begin_body(job, nullptr, nullptr) && evaluator_feed(job, body, strlen(body));
    free(body);
    return ok;
}

static char *read_out(document *reply, size_t piece)
{
    char *text, buffer[4096];
    size_t total;
    FILE *stream = open_memstream(&text, &total);
    for (size_t length; (length = document_read(reply, buffer, piece ? piece : sizeof buffer));)
        fwrite(buffer, 1, length, stream);
    fclose(stream);
    return text;
}

char *send_request(exchange *request)
{
    limits defaults = limits_default();
    ledger memory = {.request = request};
    context ctx = {.limits = request->limits ? request->limits : &defaults,
                   .runtime = {.context = &memory, .reallocate = counted_reallocate}};
    document reply = {.ctx = &ctx};
    request->allocations = 0;
    evaluator *job = evaluator_open(&ctx, (evaluator_setup){.comparing = request->comparing});
    if (!job || !apply_query(job, request->query) || !read_body(job, request) ||
        !evaluator_finish(job) || !evaluator_write(job, &reply)) {
        document_free(&reply);
        write_problem_json(&reply, &ctx.problem);
    }
    char *text = read_out(&reply, request->read_size);
    document_free(&reply);
    evaluator_close(job);
    if (memory.live_blocks > 0)
        cr_assert_fail("leak with allocation %zu failing: %s", request->failing_allocation,
                       request->body);
    return text;
}

static json_t *parse(char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!value)
        cr_assert_fail("%s in %.2000s", error.text, text);
    free(text);
    return value;
}

json_t *send_for_json(exchange request)
{
    return parse(send_request(&request));
}

static bool matches(const json_t *found, const json_t *wanted, const char *found_text)
{
    const char *words = json_string_value(wanted);
    if (words && strcmp(words, "(absent)") == 0)
        return !found;
    if (words && words[0] == '~')
        return found &&
               strstr(json_is_string(found) ? json_string_value(found) : found_text, words + 1);
    if (json_is_real(wanted) && json_is_number(found))
        return fabs(json_number_value(found) - json_real_value(wanted)) <= 1e-12;
    return json_equal(found, wanted);
}

void expect_reply(exchange request, const char *expected)
{
    json_t *reply = send_for_json(request), *paths = parse(with_double_quotes(expected)), *wanted;
    const char *path, *detail = json_string_value(json_at(reply, "detail"));
    json_object_foreach(paths, path, wanted)
    {
        json_t *found = json_at(reply, path);
        char *text = found ? json_dumps(found, JSON_ENCODE_ANY | JSON_COMPACT) : strdup("absent");
        cr_expect(matches(found, wanted, text), "%.300s ? %s\n%s is %.500s\nin place of %s\n%s",
                  request.body, request.query ? request.query : "", path, text, expected,
                  detail ? detail : "");
        free(text);
    }
    json_decref(reply);
    json_decref(paths);
}

void expect_same_reply(exchange first, exchange second)
{
    json_t *a = send_for_json(first), *b = send_for_json(second);
    cr_expect(!json_at(a, "code"), "%s is refused", first.body);
    json_object_del(a, "columns");
    json_object_del(b, "columns");
    cr_expect(json_equal(a, b), "%s and %s differ", first.body, second.body);
    json_decref(a);
    json_decref(b);
}
