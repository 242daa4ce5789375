/* `evaluate` and `compare`: a file in and a report out, by the code that serves requests. */
#include "api/input/reader.h"
#include "api/output/writer.h"
#include "server/cli/arguments.h"
#include "server/cli/commands.h"
#include "server/cli/progress.h"
#include "server/cli/wording.h"
#include "server/resources/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 256 << 10 };

/* Everything that one command holds. */
typedef struct session {
    context ctx;
    const arguments *given;
    bool comparing;
    options chosen;
    table batch;
    evaluation result;
    document report;
    progress line;
    char buffer[BUFFER_BYTES];
} session;

static bool system_failure(session *s, const char *action, const char *name)
{
    return problem_set(&s->ctx.problem, PROBLEM_STORAGE_FAILED, "Cannot %s %.500s: %s.", action,
                       name, strerror(errno));
}

static bool feed_all(session *s, reader *input, int file)
{
    struct stat status;
    uint64_t size =
        fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    for (uint64_t done = 0;;) {
        ssize_t length = read(file, s->buffer, sizeof s->buffer);
        if (length <= 0)
            return length == 0 || system_failure(s, "read", s->given->path);
        if (!reader_feed(input, s->buffer, (size_t)length))
            return false;
        done += (uint64_t)length;
        progress_reading(&s->line, done, size);
    }
}

/* The first bytes tell every format but JSON Lines whose first row is very long. */
static void describe_file(const arguments *given, char *type, size_t size)
{
    const char *name = basename(given->path);
    bool lines = strcasestr(name, ".jsonl") || strcasestr(name, ".ndjson");
    snprintf(type, size, "%s%s%s", lines ? "application/x-ndjson" : "text/plain",
             given->charset ? "; charset=" : "", given->charset ? given->charset : "");
}

static bool read_batch(session *s)
{
    const char *path = s->given->path;
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return system_failure(s, "open", path);
    char type[128];
    describe_file(s->given, type, sizeof type);
    body_hints hints = {.content_type = type, .comparing = s->comparing};
    reader *input = reader_open(&s->ctx, &s->chosen, &hints);
    bool ok = input && feed_all(s, input, file) && reader_finish(input, &s->batch);
    reader_close(input);
    close(file);
    return ok;
}

static bool make_report(session *s)
{
    if (!options_has(&s->chosen, OPTION_FORMAT) && options_has(&s->chosen, OPTION_PLOT))
        s->chosen.format = FORMAT_SVG;
    else if (!options_has(&s->chosen, OPTION_FORMAT) && isatty(STDOUT_FILENO))
        s->chosen.format = FORMAT_TEXT;
    progress_evaluating(&s->line, s->chosen.metrics.bootstrap > 0);
    return (s->comparing ? evaluation_compare : evaluation_run)(&s->ctx, &s->batch, &s->chosen,
                                                                &s->result) &&
           write_evaluation(&s->report, &s->result);
}

static bool print_report(session *s)
{
    size_t length;
    while ((length = document_read(&s->report, s->buffer, sizeof s->buffer)) > 0 &&
           fwrite(s->buffer, 1, length, stdout) == length)
        continue;
    return (length == 0 && fflush(stdout) == 0) || system_failure(s, "write", "the report");
}

static int run_session(const arguments *given, char **argv, bool comparing, resources *shared)
{
    session s = {.ctx = {.limits = &given->computing.limits,
                         .runtime = resources_runtime(shared),
                         .background = &resources_background},
                 .given = given,
                 .comparing = comparing,
                 .chosen = options_default(),
                 .report = {.ctx = &s.ctx},
                 .line = progress_begin()};
    bool ok =
        arguments_choose_options(&s.ctx, argv, &s.chosen) && read_batch(&s) && make_report(&s);
    progress_clear(&s.line);
    ok = ok && print_report(&s);

    document_free(&s.report);
    evaluation_free(&s.ctx, &s.result);
    table_free(&s.ctx, &s.batch);
    options_free(&s.ctx, &s.chosen);
    if (ok)
        return EXIT_OK;
    resources_explain(shared, &s.ctx.problem);
    name_options_as_flags(&s.ctx.problem);
    return report_failure(&s.ctx.problem);
}

static int run_command(int argc, char **argv, bool comparing)
{
    if (asks_for_help(argc, argv)) {
        arguments_print_help(comparing);
        return EXIT_OK;
    }
    arguments given;
    problem failure;
    if (!arguments_parse(argv, &given, &failure))
        return report_failure(&failure);
    resources *shared =
        resources_create((unsigned)given.computing.threads, given.computing.memory_budget);
    if (!shared) {
        problem_out_of_memory(&failure);
        return report_failure(&failure);
    }
    int status = run_session(&given, argv, comparing, shared);
    resources_destroy(shared);
    return status;
}

int command_evaluate(int argc, char **argv)
{
    return run_command(argc, argv, false);
}

int command_compare(int argc, char **argv)
{
    return run_command(argc, argv, true);
}
