/* A parallel-for that any number of callers share. Each caller works on its own tasks and the
 * workers only help, so nobody queues behind another's large batch. */
#pragma once

#include <stddef.h>

typedef struct workers workers;

/* NULL on failure. With a `count` of 0, callers work alone. */
[[nodiscard]] workers *workers_start(unsigned count);

/* NULL is allowed. */
void workers_stop(workers *pool);

void workers_run(workers *pool, size_t count, void (*task)(void *argument, size_t index),
                 void *argument);

/* The same in two halves, between which the caller is free. Without memory or workers,
 * workers_begin does it all and gives NULL; else workers_finish must follow. */
typedef struct job workers_job;
[[nodiscard]] workers_job *workers_begin(workers *pool, size_t count,
                                         void (*task)(void *argument, size_t index),
                                         void *argument);
void workers_finish(workers *pool, workers_job *work);
