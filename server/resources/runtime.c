/* The process's threads and memory. */
#include "server/resources/runtime.h"

#include "server/resources/allocator.h"
#include "server/resources/clock.h"
#include "server/resources/machine.h"
#include "server/resources/workers.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_SET_ASIDE (UINT64_C(256) << 20)
#define IDLE_TIME (5 * SECOND)

struct resources {
    uint64_t memory_budget;
    budget memory;
    page_cache cache;
    workers *pool;
    int64_t trimmed_at;
    lease sole;
};

/* Left alone, glibc maps and unmaps middling blocks on every request, and keeps eight heaps a core
 * that each hold on to what was freed. */
static void tune_malloc(unsigned threads)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 2 * LARGE_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 8 * LARGE_BLOCK);
    mallopt(M_ARENA_MAX, 2 * (int)threads);
#endif
}

resources *resources_create(unsigned threads, uint64_t memory_budget)
{
    resources *shared = calloc(1, sizeof *shared);
    if (!shared)
        return nullptr;
    if (threads == 0)
        threads = machine_cores("");
    tune_malloc(threads);

    /* The last quarter is for connections, the program itself and malloc's waste. */
    shared->memory_budget = memory_budget ? memory_budget : machine_memory("") / 4 * 3;

    /* One part is set aside for the cache, and one for small requests. */
    uint64_t part = shared->memory_budget / 16;
    if (part > LARGEST_SET_ASIDE)
        part = LARGEST_SET_ASIDE;
    page_cache_init(&shared->cache, part);
    budget_init(&shared->memory, shared->memory_budget - part, part);

    shared->sole = (lease){shared, .memory.source = &shared->memory};

    shared->pool = workers_start(threads - 1);
    if (!shared->pool) {
        resources_destroy(shared);
        return nullptr;
    }
    return shared;
}

void resources_destroy(resources *shared)
{
    if (!shared)
        return;
    workers_stop(shared->pool);
    page_cache_destroy(&shared->cache);
    budget_destroy(&shared->memory);
    free(shared);
}

uint64_t resources_memory_budget(const resources *shared)
{
    return shared->memory_budget;
}

uint64_t resources_memory_used(resources *shared)
{
    return budget_drawn(&shared->memory);
}

void resources_tidy(resources *shared)
{
    int64_t now = clock_now();
    page_cache_expire(&shared->cache, now - IDLE_TIME);
    if (now - shared->trimmed_at > IDLE_TIME) {
        shared->trimmed_at = now;
#ifdef __GLIBC__
        malloc_trim(0);
#endif
    }
}

static void *allocate(lease *held, size_t size)
{
    void *block = slab_take(&held->first_blocks, size);
    return block ? block : reallocate_charged(&held->memory, &held->shared->cache, nullptr, size);
}

static void *lease_reallocate(void *borrower, void *block, size_t size)
{
    lease *held = borrower;
    if (!block)
        return size ? allocate(held, size) : nullptr;
    size_t size_in_slab = slab_size_of(&held->first_blocks, block);
    if (size_in_slab == 0)
        return reallocate_charged(&held->memory, &held->shared->cache, block, size);

    void *moved = size ? allocate(held, size) : nullptr;
    if (moved)
        memcpy(moved, block, size < size_in_slab ? size : size_in_slab);
    if (moved || size == 0)
        slab_retire(&held->first_blocks, block);
    return moved;
}

static void lease_parallel_for(void *borrower, size_t count,
                               void (*task)(void *argument, size_t index), void *argument)
{
    const lease *held = borrower;
    workers_run(held->shared->pool, count, task, argument);
}

static void *lease_begin_tasks(void *borrower, size_t count, context_task *task, void *argument)
{
    const lease *held = borrower;
    return workers_begin(held->shared->pool, count, task, argument);
}

static void lease_finish_tasks(void *borrower, void *tasks)
{
    const lease *held = borrower;
    workers_finish(held->shared->pool, tasks);
}

const background lease_background = {lease_begin_tasks, lease_finish_tasks};

static bool lease_cancelled(void *borrower)
{
    const lease *held = borrower;
    return held->cancelled && *held->cancelled;
}

static cutline_runtime runtime_of(lease *held)
{
    return (cutline_runtime){held, lease_reallocate, lease_parallel_for,
                             .cancelled = lease_cancelled};
}

cutline_runtime lease_begin(lease *held, resources *shared, const atomic_bool *cancelled)
{
    *held = (lease){shared, {.source = &shared->memory}, .cancelled = cancelled};
    slab_open(&held->first_blocks, &held->memory);
    return runtime_of(held);
}

void lease_explain(const lease *held, problem *failure)
{
    if (failure->kind == PROBLEM_OVERLOADED && held->memory.oversized)
        problem_set(failure, PROBLEM_LIMIT_EXCEEDED,
                    "The request needs more memory than the budget of %" PRIu64
                    " MiB allows. Ask for less, or raise --memory-budget.",
                    held->shared->memory_budget >> 20);
}

void lease_end(lease *held)
{
    slab_close(&held->first_blocks, &held->memory);
    account_close(&held->memory);
}

cutline_runtime resources_runtime(resources *shared)
{
    return runtime_of(&shared->sole);
}

void resources_explain(const resources *shared, problem *failure)
{
    lease_explain(&shared->sole, failure);
}
