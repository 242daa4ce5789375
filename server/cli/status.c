/* Turns a problem into a line on stderr and an exit status. */
#include "server/cli/status.h"

#include "api/output/writer.h"

#include <stdio.h>

static enum exit_status status_of(problem_kind kind)
{
    if (kind == PROBLEM_UNKNOWN_OPTION || kind == PROBLEM_INVALID_OPTION)
        return STATUS_USAGE;
    if (kind == PROBLEM_LIMIT_EXCEEDED)
        return STATUS_LIMIT;
    return problem_status(kind) < 500 ? STATUS_DATA : STATUS_SYSTEM;
}

int report_failure(const problem *failure)
{
    context outside_budget = {0};
    document line = {.ctx = &outside_budget};
    write_problem_text(&line, failure);
    fprintf(stderr, "cutline: %s", line.failed ? "Out of memory.\n" : line.text);
    document_free(&line);
    return (int)status_of(failure->kind);
}
