/* Batches whose answers are known, and what the tests expect of a server. */
#include "tests/http/checks.h"

#include "server/resources/clock.h"
#include "server/resources/slab.h"

#include <criterion/criterion.h>
#include <math.h>
#include <unistd.h>

char *ladder_batch(size_t rows)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs("{\"labels\":[0,1", out);
    for (size_t row = 2; row < rows; row += 2)
        fputs(",0,1", out);
    fputs("],\"scores\":[0", out);
    for (size_t row = 1; row < rows; row++)
        fprintf(out, ",%zue-8", row);
    fputs("]}", out);
    fclose(out);
    return text;
}

double ladder_auroc(size_t rows)
{
    return ((double)rows / 2 + 1) / (double)rows;
}

void expect_auroc(http_reply reply, double auroc)
{
    cr_expect(reply.status == 200 && fabs(http_number(&reply, "auroc") - auroc) < 1e-15,
              "wanted AUROC %.17g, got %ld %.500s", auroc, reply.status, reply.body);
    http_reply_free(&reply);
}

void expect_header(const http_reply *reply, const char *name, const char *value)
{
    const char *found = http_header(reply, name);
    cr_expect(found && value ? strcmp(found, value) == 0 : found == value, "%s: wanted %s, got %s",
              name, value ? value : "none", found ? found : "none");
}

void expect_limit(http_reply reply, const char *flag)
{
    cr_expect(strstr(http_text(&reply, "detail"), flag), "no %s in %.500s", flag, reply.body);
    expect_problem(reply, 413, "limit_exceeded");
}

void expect_exit(const char *const *arguments, int status, const char *words)
{
    char *output;
    int found = cutline_run(arguments, &output);
    cr_expect(found == status && strstr(output, words), "wanted %d and \"%s\", got %d and: %s",
              status, words, found, output);
    free(output);
}

double metric(const test_server *server, const char *sample)
{
    char line_start[256];
    snprintf(line_start, sizeof line_start, "\n%s ", sample);
    http_reply reply = http_get(server, "/metrics");
    const char *line = strstr(reply.body, line_start);
    double value = line ? strtod(line + strlen(line_start), nullptr) : NAN;
    http_reply_free(&reply);
    return value;
}

void await_metric(const test_server *server, const char *sample, double least, double most)
{
    int64_t deadline = clock_now() + 60 * SECOND;
    for (;;) {
        double value = metric(server, sample);
        if (value >= least && value <= most)
            return;
        cr_assert(clock_now() < deadline, "%s stays at %g", sample, value);
        usleep(2000);
    }
}

void expect_unharmed(const test_server *server)
{
    /* The request for the metrics counts itself, and its slab. */
    await_metric(server, "cutline_requests_in_flight", 1, 1);
    await_metric(server, "cutline_memory_used_bytes", 0, SLAB_BYTES);
    expect_auroc(http_post(server, EVALUATE, SMALL_BATCH), SMALL_AUROC);
}
