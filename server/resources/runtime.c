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

static constexpr uint64_t LARGEST_RESERVE = 256 << 20;
static constexpr int64_t IDLE_TIME = 5 * SECOND;

struct resources {
    unsigned threads;
    uint64_t memory_budget;
    budget memory;
    page_cache cache;
    workers *pool;
    int64_t trimmed_at;
    request_resources only_request;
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

static resources *create(unsigned threads, uint64_t memory_budget)
{
    resources *shared = calloc(1, sizeof *shared);
    if (!shared)
        return nullptr;
    if (threads == 0)
        threads = machine_cores("");
    shared->threads = threads;

    /* The last quarter is for connections, the program itself and malloc's waste. */
    shared->memory_budget = memory_budget ? memory_budget : machine_memory("") / 4 * 3;

    /* One part is set aside for the cache, and one for small requests. */
    uint64_t part = shared->memory_budget / 16;
    if (part > LARGEST_RESERVE)
        part = LARGEST_RESERVE;
    page_cache_init(&shared->cache, part);
    budget_init(&shared->memory, shared->memory_budget - part, part);

    shared->only_request = (request_resources){shared, .memory.source = &shared->memory};

    shared->pool = workers_start(threads - 1);
    if (!shared->pool) {
        resources_destroy(shared);
        return nullptr;
    }
    return shared;
}

resources *resources_create(unsigned threads, uint64_t memory_budget)
{
    resources *shared = create(threads, memory_budget);
    if (shared)
        tune_malloc(shared->threads);
    return shared;
}

/* A host's settings are not ours to change. Where it has made none, glibc raises its thresholds by
 * itself once a block this large has been freed: see mallopt(3). */
resources *resources_create_embedded(unsigned threads, uint64_t memory_budget)
{
    void *volatile block = malloc(4 * LARGE_BLOCK);
    free(block);
    return create(threads, memory_budget);
}

void resources_lock_for_fork(resources *shared)
{
    pthread_mutex_lock(&shared->memory.lock);
    pthread_mutex_lock(&shared->cache.lock);
}

void resources_unlock_after_fork(resources *shared)
{
    pthread_mutex_unlock(&shared->cache.lock);
    pthread_mutex_unlock(&shared->memory.lock);
}

/* The old pool is abandoned: its lock and its jobs belong to threads that are not here. */
bool resources_restart_in_child(resources *shared)
{
    workers *pool = workers_start(shared->threads - 1);
    if (pool) {
        shared->pool = pool;
        budget_forget_waiters(&shared->memory);
    }
    return pool;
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

void resources_set_aside(resources *shared, uint64_t bytes)
{
    shared->memory.total -= bytes;
}

unsigned resources_threads(const resources *shared)
{
    return shared->threads;
}

uint64_t resources_memory_budget(const resources *shared)
{
    return shared->memory_budget;
}

uint64_t resources_memory_used(resources *shared)
{
    return budget_reserved(&shared->memory);
}

void resources_release_idle(resources *shared)
{
    int64_t now = clock_now();
    page_cache_expire(&shared->cache, now - IDLE_TIME);
    if (now - shared->trimmed_at > IDLE_TIME) {
        shared->trimmed_at = now;
        trim_heap();
    }
}

static void *allocate(request_resources *self, size_t size)
{
    void *block = slab_take(&self->first_blocks, size);
    return block ? block : reallocate_charged(&self->memory, &self->shared->cache, nullptr, size);
}

static void *runtime_reallocate(void *state, void *block, size_t size)
{
    request_resources *self = state;
    if (!block)
        return size ? allocate(self, size) : nullptr;
    size_t size_in_slab = slab_size_of(&self->first_blocks, block);
    if (size_in_slab == 0)
        return reallocate_charged(&self->memory, &self->shared->cache, block, size);

    void *moved = size ? allocate(self, size) : nullptr;
    if (moved)
        memcpy(moved, block, size < size_in_slab ? size : size_in_slab);
    if (moved || size == 0)
        slab_poison(&self->first_blocks, block);
    return moved;
}

static void runtime_parallel_for(void *state, size_t count,
                                 void (*task)(void *argument, size_t index), void *argument)
{
    const request_resources *self = state;
    workers_run(self->shared->pool, count, task, argument);
}

static void *runtime_begin_tasks(void *state, size_t count, context_task *task, void *argument)
{
    const request_resources *self = state;
    return workers_begin(self->shared->pool, count, task, argument);
}

static void runtime_finish_tasks(void *state, void *tasks)
{
    const request_resources *self = state;
    workers_finish(self->shared->pool, tasks);
}

const background resources_background = {runtime_begin_tasks, runtime_finish_tasks};

static bool runtime_cancelled(void *state)
{
    const request_resources *self = state;
    return self->cancelled && *self->cancelled;
}

static cutline_runtime runtime_of(request_resources *self)
{
    return (cutline_runtime){self, runtime_reallocate, runtime_parallel_for,
                             .cancelled = runtime_cancelled};
}

cutline_runtime request_resources_begin(request_resources *self, resources *shared,
                                        const atomic_bool *cancelled)
{
    *self = (request_resources){shared, {.source = &shared->memory}, .cancelled = cancelled};
    slab_open(&self->first_blocks, &self->memory);
    return runtime_of(self);
}

void request_resources_explain(const request_resources *self, problem *failure)
{
    if (failure->kind == PROBLEM_OVERLOADED && self->memory.oversized)
        problem_set(failure, PROBLEM_LIMIT_EXCEEDED,
                    "The request needs more memory than the budget of %" PRIu64
                    " MiB allows. Ask for less, or raise --memory-budget.",
                    self->shared->memory_budget >> 20);
}

void request_resources_end(request_resources *self)
{
    slab_close(&self->first_blocks, &self->memory);
    account_close(&self->memory);
}

cutline_runtime resources_runtime(resources *shared)
{
    return runtime_of(&shared->only_request);
}

void resources_explain(const resources *shared, problem *failure)
{
    request_resources_explain(&shared->only_request, failure);
}
