#include "runtimes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MOST_THREADS 5

typedef void task_function(void *argument, size_t index);

typedef struct job {
    task_function *task;
    void *argument;
    size_t count;
    atomic_size_t next;
} job;

static void run_backwards(void *context, size_t count, task_function *task, void *argument)
{
    (void)context;
    while (count > 0)
        task(argument, --count);
}

static void *take_tasks(void *shared)
{
    job *work = shared;
    for (size_t index; (index = work->next++) < work->count;)
        work->task(work->argument, index);
    return nullptr;
}

static void run_on(size_t threads, job *work)
{
    pthread_t helpers[MOST_THREADS];
    for (size_t i = 1; i < threads; i++)
        CHECK(pthread_create(&helpers[i], nullptr, take_tasks, work) == 0);
    take_tasks(work);
    for (size_t i = 1; i < threads; i++)
        pthread_join(helpers[i], nullptr);
}

static void run_on_two(void *context, size_t count, task_function *task, void *argument)
{
    (void)context;
    run_on(2, &(job){task, argument, count, 0});
}

static void run_on_five(void *context, size_t count, task_function *task, void *argument)
{
    (void)context;
    run_on(MOST_THREADS, &(job){task, argument, count, 0});
}

const cutline_runtime BACKWARDS = {.parallel_for = run_backwards};
const cutline_runtime TWO_THREADS = {.parallel_for = run_on_two};
const cutline_runtime FIVE_THREADS = {.parallel_for = run_on_five};

static void *reallocate(void *context, void *block, size_t size)
{
    meter *counts = context;
    if (size == 0) {
        counts->live_blocks -= block != nullptr;
        free(block);
        return nullptr;
    }
    if (++counts->allocations == counts->failing_allocation)
        return nullptr;
    if (block)
        return realloc(block, size);
    block = malloc(size);
    counts->live_blocks += block != nullptr;
    return block ? memset(block, 0x5a, size) : nullptr;
}

static bool cancelled(void *context)
{
    meter *counts = context;
    return ++counts->polls >= counts->cancelling_poll && counts->cancelling_poll > 0;
}

cutline_runtime metered(meter *counts, const cutline_runtime *base)
{
    return (cutline_runtime){counts, reallocate, base ? base->parallel_for : nullptr,
                             .cancelled = cancelled};
}
