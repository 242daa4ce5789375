/* cutline backup: copies the stored runs to a file, whether or not a server is running. */
#include "server/store/backup.h"

#include "server/cli/arguments.h"
#include "server/cli/commands.h"

#include <signal.h>
#include <string.h>

static const char usage[] =
    "Usage: cutline backup FILE [--data-dir DIR]\n\n"
    "Copies all stored runs, as they stand at one moment, to FILE. A running server goes on\n"
    "reading and writing. Only you can read the copy. It replaces an earlier backup, and no\n"
    "other file. DIR is the server's, and has the same default and CUTLINE_DATA_DIR.\n\n"
    "To restore: stop the server, delete runs.db* in DIR, and copy FILE to DIR/runs.db.\n";

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number)
{
    interrupted = signal_number;
}

static bool was_interrupted([[maybe_unused]] void *unused)
{
    return interrupted;
}

static bool read_arguments(char **argv, const char **path, settings *chosen, problem *failure)
{
    return arguments_parse_serving(argv, chosen, path, failure) &&
           ((*path && **path && strcmp(*path, "-") != 0) ||
            problem_set(failure, PROBLEM_INVALID_OPTION, "Name the backup's file. See --help."));
}

int command_backup(int argc, char **argv)
{
    if (asks_for_help(argc, argv)) {
        fputs(usage, stdout);
        return EXIT_OK;
    }
    context ctx = {.runtime.cancelled = was_interrupted};
    const char *path = nullptr;
    settings chosen = {};
    if (!read_arguments(argv, &path, &chosen, &ctx.problem))
        return report_failure(&ctx.problem);

    /* So that a copy which is cut short is removed. */
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    signal(SIGXFSZ, SIG_IGN);
    run_store *store = run_store_open(chosen.data_dir, chosen.max_storage_bytes);
    bool done = store ? store_back_up(&ctx, store, path) : problem_out_of_memory(&ctx.problem);
    run_store_close(store);
    return done ? EXIT_OK : report_failure(&ctx.problem);
}
