/* `evaluate` and `compare`: files in and a report out, by the code that serves requests. */
#include "api/evaluator.h"
#include "server/cli/arguments.h"
#include "server/cli/commands.h"
#include "server/cli/model_names.h"
#include "server/cli/parts.h"
#include "server/resources/arrow_module.h"
#include "server/resources/runtime.h"

#include <unistd.h>

static constexpr size_t BUFFER_BYTES = 256 << 10;

/* Everything that one command holds. */
typedef struct session {
    context ctx;
    const arguments *given;
    evaluator *job;
    document report;
    progress line;
    char buffer[BUFFER_BYTES];
} session;

static bool read_batch(session *s, char **argv)
{
    file_list files = {};
    bool ok = s->given->path_count > 0 || file_list_add(&s->ctx, &files, "-");
    char **next = argv + 1;
    for (const char *path; ok && (path = arguments_next_path(&next));)
        ok = file_list_add(&s->ctx, &files, path);
    ok = ok && read_parts(&(part_reader){&s->ctx, s->job, s->given->charset, &s->line}, &files);
    file_list_free(&s->ctx, &files);
    return ok;
}

static bool read_model(session *s, const char *path, span name)
{
    file_list files = {};
    char *copy = context_string(&s->ctx, name.at, name.length);
    bool ok = copy && file_list_add(&s->ctx, &files, path) &&
              (read_parts(&(part_reader){&s->ctx, s->job, s->given->charset, &s->line}, &files) ||
               problem_add(&s->ctx.problem, " This concerns the model \"%.80s\".", copy)) &&
              evaluator_keep_model(s->job, copy);
    file_list_free(&s->ctx, &files);
    context_free(&s->ctx, copy);
    return ok;
}

/* Each file or folder is a model. */
static bool read_models(session *s, char **argv)
{
    const size_t count = s->given->path_count;
    const char **words = context_allows(&s->ctx, LIMIT_models, count)
                             ? context_allocate(&s->ctx, count, sizeof *words)
                             : nullptr;
    char **next = argv + 1;
    for (size_t i = 0; words && i < count; i++)
        words[i] = arguments_next_path(&next);
    bool ok = words;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_model(s, model_path(words[i]), model_name(words, count, i));
    context_free(&s->ctx, words);
    return ok;
}

/* Without their folders, which are no concern of those who are sent the report. */
static bool name_files(session *s, char **argv)
{
    char names[512] = "";
    char **next = argv + 1;
    size_t length = 0;
    for (const char *path; length < sizeof names && (path = arguments_next_path(&next));)
        if (strcmp(path, "-") != 0)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s%s",
                                       length ? ", " : "", *basename(path) ? basename(path) : path);
    return evaluator_name_source(s->job, names[strspn(names, " \t")] ? names : "standard input");
}

static bool make_report(session *s, char **argv)
{
    options *chosen = evaluator_options(s->job);
    if (!options_has(chosen, OPTION_FORMAT) && options_has(chosen, OPTION_PLOT))
        chosen->format = FORMAT_SVG;
    else if (!options_has(chosen, OPTION_FORMAT) && isatty(STDOUT_FILENO))
        chosen->format = FORMAT_TEXT;
    progress_evaluating(&s->line, chosen->metrics.bootstrap > 0);
    return name_files(s, argv) && evaluator_finish(s->job) && evaluator_write(s->job, &s->report);
}

static bool print_report(session *s)
{
    size_t length;
    while ((length = document_read(&s->report, s->buffer, sizeof s->buffer)) > 0 &&
           fwrite(s->buffer, 1, length, stdout) == length)
        continue;
    return (length == 0 && fflush(stdout) == 0) || system_failure(&s->ctx, "write", "the report");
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
    const bool joining = comparing && given->path_count > 1;
    s.job = evaluator_open(&s.ctx, (evaluator_setup){comparing, DIALECT_FLAGS, joining});
    bool ok = s.job && arguments_set_options(argv, s.job) &&
              (joining ? read_models : read_batch)(&s, argv) && make_report(&s, argv);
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
