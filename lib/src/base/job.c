#include "base/job.h"

#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

union cl_block {
    union cl_block *next;
    max_align_t alignment;
};

/* A job, with the caller's result right behind it. */
typedef union job_header {
    cl_job job;
    max_align_t alignment;
} job_header;

static void *system_reallocate([[maybe_unused]] void *context, void *block, size_t size)
{
    if (size)
        return realloc(block, size);
    free(block);
    return nullptr;
}

cl_job *cl_job_start(const cutline_runtime *runtime, size_t result_size, void **result)
{
    cutline_runtime lent = runtime ? *runtime : (cutline_runtime){};
    if (!lent.reallocate)
        lent.reallocate = system_reallocate;
    job_header *header = lent.reallocate(lent.context, nullptr, sizeof *header + result_size);
    if (!header)
        return nullptr;
    header->job = (cl_job){.runtime = lent, .results.job = &header->job};
    *result = header + 1;
    return &header->job;
}

void cl_job_free(void *result)
{
    if (!result)
        return;
    cl_job *job = &((job_header *)result - 1)->job;
    cl_release(&job->results);
    job->runtime.reallocate(job->runtime.context, job, 0);
}

bool cl_job_alive(cl_job *job)
{
    if (job->status == CUTLINE_OK && job->runtime.cancelled &&
        job->runtime.cancelled(job->runtime.context))
        job->status = CUTLINE_CANCELLED;
    return job->status == CUTLINE_OK;
}

/* AddressSanitizer must see the ends of each block. */
#if __has_feature(address_sanitizer)
static constexpr bool USES_SPARE = false;
#else
static constexpr bool USES_SPARE = true;
#endif

static void *take_spare(const cl_arena *arena, size_t bytes)
{
    cl_job *job = arena->job;
    const size_t count = bytes / sizeof *job->spare + 1;
    if (!USES_SPARE || arena == &job->results || job->in_tasks || count > job->spare_count)
        return nullptr;
    job->spare_count -= count;
    return job->spare + job->spare_count;
}

void *cl_take(cl_arena *arena, size_t count, size_t size)
{
    const cutline_runtime *runtime = &arena->job->runtime;
    union cl_block *block = nullptr;
    size_t bytes;
    const bool fits = !ckd_mul(&bytes, count, size);
    void *spare = fits ? take_spare(arena, bytes) : nullptr;
    if (spare)
        return spare;
    if (fits && !ckd_add(&bytes, bytes, sizeof *block))
        block = runtime->reallocate(runtime->context, nullptr, bytes);
    if (!block) {
        arena->job->status = CUTLINE_OUT_OF_MEMORY;
        return nullptr;
    }
    block->next = atomic_exchange(&arena->blocks, block);
    return block + 1;
}

void *cl_take_zeroed(cl_arena *arena, size_t count, size_t size)
{
    void *block = cl_take(arena, count, size);
    return block ? memset(block, 0, count * size) : nullptr;
}

void cl_release(cl_arena *arena)
{
    /* No task is still taking from an arena that is released. */
    union cl_block *block = atomic_load_explicit(&arena->blocks, memory_order_acquire);
    atomic_store_explicit(&arena->blocks, nullptr, memory_order_relaxed);
    while (block) {
        union cl_block *next = block->next;
        arena->job->runtime.reallocate(arena->job->runtime.context, block, 0);
        block = next;
    }
}

typedef struct guarded_task {
    cl_job *job;
    cl_task *task;
    void *argument;
} guarded_task;

static void run_if_alive(void *argument, size_t index)
{
    const guarded_task *guarded = argument;
    if (cl_job_alive(guarded->job))
        guarded->task(guarded->argument, index);
}

bool cl_run(cl_job *job, size_t count, size_t work, cl_task *task, void *argument)
{
    guarded_task guarded = {job, task, argument};
    if (count > 1 && work >= CL_PARALLEL_WORK && cl_can_share(job)) {
        job->in_tasks = true;
        job->runtime.parallel_for(job->runtime.context, count, run_if_alive, &guarded);
        job->in_tasks = false;
    } else {
        for (size_t i = 0; i < count; i++)
            run_if_alive(&guarded, i);
    }
    return job->status == CUTLINE_OK;
}
