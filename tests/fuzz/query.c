/* A request's target and query: any options give a report or the client's own error, as JSON. */
#include "server/http/query.h"
#include "api/output/writer.h"
#include "server/http/target.h"

#include <microhttpd.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const batches[] = {
    "label,score,g\n0,0.1,a\n0,0.4,b\n1,0.35,a\n1,0.8,b\n",
    "{\"labels\":[0,1,2],\"scores\":[[0.5,0.25,0.25],[0.25,0.5,0.25],[0.5,0.5,0]]}",
    "{\"labels\":[[0,1],[1,0],[1,1]],\"scores\":[[0.1,0.9],[0.6,0.7],[0.4,0.2]]}",
};

static void require(bool holds)
{
    if (!holds)
        abort();
}

/* Each byte past ASCII stands for "&name=", so that every option is reached without a list of them
 * here. Such bytes can still be written with a %. */
static char *with_option_names(const uint8_t *data, size_t size)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; i < size; i++) {
        if (data[i] < 0x80)
            fputc(data[i], out);
        else
            fprintf(out, "&%s=", option_describe((option)(data[i] % OPTION_COUNT))->name);
    }
    fclose(out);
    return text;
}

/* Splits and decodes as libmicrohttpd does. */
static bool set_options(context *ctx, evaluator *job, char *query)
{
    for (char *plus = query; (plus = strchr(plus, '+'));)
        *plus = ' ';
    for (char *value; (value = strsep(&query, "&"));) {
        char *name = strsep(&value, "=");
        MHD_http_unescape(name);
        if (value)
            MHD_http_unescape(value);
        if ((*name || value) && !set_query_option(ctx, job, name, value ? value : ""))
            return false;
    }
    return true;
}

static size_t read_document(void *buffer, size_t capacity, void *source)
{
    return document_read(source, buffer, capacity);
}

static void check_reply(const char *query, const char *batch)
{
    limits most = limits_default();
    most.most[LIMIT_resamples] = 50;
    most.most[LIMIT_report_values] = 10000;
    context ctx = {.limits = &most};
    document reply = {.ctx = &ctx};
    char *decoded = strdup(query);

    evaluator *job = evaluator_open(&ctx, (evaluator_setup){});
    bool answered = set_options(&ctx, job, decoded) &&
                    evaluator_begin_body(job, nullptr, nullptr) &&
                    evaluator_feed(job, batch, strlen(batch)) && evaluator_finish(job) &&
                    evaluator_write(job, &reply);
    if (!answered) {
        require(problem_status(ctx.problem.kind) / 100 == 4 && *ctx.problem.detail);
        document_free(&reply);
        reply = (document){.ctx = &ctx};
        write_problem_json(&reply, &ctx.problem);
    }
    if (!answered || evaluator_options(job)->format == FORMAT_JSON) {
        json_t *parsed = json_load_callback(
            read_document, &reply, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, nullptr);
        require(parsed);
        json_decref(parsed);
    }
    document_free(&reply);
    evaluator_close(job);
    free(decoded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = with_option_names(data, size);
    target_parts parts = split_target(text);
    require(parts.path_length <= strlen(parts.path) && !memchr(parts.path, '?', parts.path_length));
    require(!parts.host || (parts.path[0] == '/' && !memchr(parts.host, '/', parts.host_length)));

    for (size_t i = 0; i < countof(batches); i++)
        check_reply(text, batches[i]);
    free(text);
    return 0;
}
