/* Reads files into an evaluator, as the parts of one table. */
#pragma once

#include "api/evaluator.h"
#include "server/cli/files.h"
#include "server/cli/progress.h"

typedef struct part_reader {
    context *ctx;
    evaluator *job;
    const char *charset; /* or NULL */
    progress *line;
} part_reader;

/* Leaves their rows, in order, as the evaluator's table. A part may have none. */
[[nodiscard]] bool read_parts(const part_reader *self, const file_list *files);
