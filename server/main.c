/* The executable: runs the command that its first argument names. */
#include "api/base/spelling.h"
#include "server/cli/commands.h"

#include <cutline/cutline.h>
#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"evaluate", "report on the predictions in a file", command_evaluate},
    {"compare", "compare several models' scores for the same rows", command_compare},
    {"serve", "run the HTTP service", command_serve},
    {"health", "ask a running service whether it is alive", command_health},
    {"backup", "copy the stored runs to a file", command_backup},
};
enum { COMMAND_COUNT = countof(commands) };

static void print_usage(FILE *out)
{
    fputs("Usage: cutline COMMAND [FLAGS]\n\n"
          "Measures a classifier exactly, and finds the threshold that costs least.\n\n",
          out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\nFor a command's flags, run cutline COMMAND --help. For the version, cutline "
          "--version.\n",
          out);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (asks_for_help(2, argv) || strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return EXIT_OK;
    }
    if (strcmp(argv[argc - 1], "--version") == 0) {
        printf("cutline %s\n", cutline_version());
        return EXIT_OK;
    }
    spelling search = {.typed = argv[1]};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
        spelling_offer(&search, commands[i].name);
    }
    problem failure;
    problem_set(&failure, PROBLEM_UNKNOWN_OPTION,
                "There is no command \"%.80s\". The nearest is \"%s\"; see cutline --help.",
                argv[1], search.nearest);
    return report_failure(&failure);
}
