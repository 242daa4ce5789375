/* The executable's commands. Each takes the arguments from its own name on, and returns the exit
 * status. */
#pragma once

#include "api/base/problem.h"

enum exit_status {
    EXIT_OK,
    EXIT_SYSTEM, /* a file, a socket or memory failed */
    EXIT_USAGE,
    EXIT_DATA,
    EXIT_LIMIT,
    EXIT_UNMET /* the report was written, and fails a requirement */
};

int command_serve(int argc, char **argv);
int command_health(int argc, char **argv);
int command_backup(int argc, char **argv);
int command_evaluate(int argc, char **argv);
int command_compare(int argc, char **argv);

bool asks_for_help(int argc, char **argv);

/* Prints the problem on stderr, and returns the exit status for it. */
int report_failure(const problem *failure);
