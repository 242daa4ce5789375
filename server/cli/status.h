/* How a command ends. */
#ifndef SERVER_CLI_STATUS_H
#define SERVER_CLI_STATUS_H

#include "api/problem.h"

#include <string.h>

enum exit_status {
    STATUS_OK,
    STATUS_SYSTEM, /* a file cannot be read or written, or memory ran out */
    STATUS_USAGE,
    STATUS_DATA,
    STATUS_LIMIT
};

/* Prints the problem on stderr, and returns the exit status for its kind. */
int report_failure(const problem *failure);

static inline bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

#endif
