/* What the commands have in common. */
#include "server/commands.h"

#include <stdio.h>
#include <string.h>

bool asks_for_help(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return true;
    return false;
}

int report_failure(const problem *failure)
{
    fprintf(stderr, "cutline: %s\n", failure->detail);
    return problem_status(failure->kind) == 400 ? 2 : 1;
}
