/* A line on the terminal that shows how far a long job has come. */
#pragma once

#include <stdint.h>

typedef struct progress {
    bool wanted, shown;
    int64_t due; /* nothing is shown before this time */
} progress;

/* Shows nothing unless stderr is a terminal, or while the job is still young. */
progress progress_begin();

/* `total` is 0 where it is unknown. */
void progress_reading(progress *line, uint64_t done, uint64_t total);

/* For a step that cannot be followed: shown if the reading was, or if it will be `slow`. */
void progress_evaluating(progress *line, bool slow);

void progress_clear(progress *line);
