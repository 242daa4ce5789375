/* `evaluate` and `compare`: a file in and a report out, by the code that serves requests. */
#include "api/evaluator.h"
#include "server/cli/arguments.h"
#include "server/cli/commands.h"
#include "server/cli/progress.h"
#include "server/resources/arrow_module.h"
#include "server/resources/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr size_t BUFFER_BYTES = 256 << 10;

/* Everything that one command holds. */
typedef struct session {
    context ctx;
    const arguments *given;
    evaluator *job;
    document report;
    progress line;
    char buffer[BUFFER_BYTES];
} session;

static bool system_failure(session *s, const char *action, const char *name)
{
    return problem_set(&s->ctx.problem, PROBLEM_STORAGE_FAILED, "Cannot %s %.500s: %s.", action,
                       name, strerror(errno));
}

static bool feed_all(session *s, int file)
{
    struct stat status;
    uint64_t size =
        fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    for (uint64_t done = 0;;) {
        ssize_t length = read(file, s->buffer, sizeof s->buffer);
        if (length <= 0)
            return length == 0 || system_failure(s, "read", s->given->path);
        if (!evaluator_feed(s->job, s->buffer, (size_t)length))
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
    bool ok = evaluator_begin_body(s->job, type, nullptr) && feed_all(s, file) &&
              evaluator_end_body(s->job);
    close(file);
    return ok;
}

static bool make_report(session *s)
{
    options *chosen = evaluator_options(s->job);
    if (!options_has(chosen, OPTION_FORMAT) && options_has(chosen, OPTION_PLOT))
        chosen->format = FORMAT_SVG;
    else if (!options_has(chosen, OPTION_FORMAT) && isatty(STDOUT_FILENO))
        chosen->format = FORMAT_TEXT;
    progress_evaluating(&s->line, chosen->metrics.bootstrap > 0);
    return evaluator_finish(s->job) && evaluator_write(s->job, &s->report);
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
                         .background = &resources_background,
                         .decode_arrow = arrow_module_decode},
                 .given = given,
                 .report = {.ctx = &s.ctx},
                 .line = progress_begin()};
    s.job = evaluator_open(&s.ctx, (evaluator_setup){comparing, DIALECT_FLAGS});
    bool ok = s.job && arguments_set_options(argv, s.job) && read_batch(&s) && make_report(&s);
    progress_clear(&s.line);
    ok = ok && print_report(&s);
    bool passed = ok && evaluator_passed(s.job);

    document_free(&s.report);
    evaluator_close(s.job);
    if (ok)
        return passed ? EXIT_OK : EXIT_UNMET;
    resources_explain(shared, &s.ctx.problem);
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
