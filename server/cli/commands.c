/* What the commands have in common. */
#include "server/cli/commands.h"

#include "api/output/terminal.h"

#include <stdio.h>
#include <string.h>

bool asks_for_help(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return true;
    return false;
}

static enum exit_status status_of(problem_kind kind)
{
    if (kind == PROBLEM_UNKNOWN_OPTION || kind == PROBLEM_INVALID_OPTION)
        return EXIT_USAGE;
    if (kind == PROBLEM_LIMIT_EXCEEDED)
        return EXIT_LIMIT;
    return problem_status(kind) < 500 ? EXIT_DATA : EXIT_SYSTEM;
}

int report_failure(const problem *failure)
{
    context outside_budget = {};
    document line = {.ctx = &outside_budget};
    problem spelt = *failure;
    problem_spell(&spelt, DIALECT_FLAGS);
    write_printable(&line, spelt.detail);
    fprintf(stderr, "cutline: %s\n", line.text ? line.text : problem_title(failure->kind));
    document_free(&line);
    return (int)status_of(failure->kind);
}
