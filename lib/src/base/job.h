/* One call's memory, threads and fate. A function that takes a job and returns false or nullptr has
 * recorded why in the job. */
#pragma once

#include <cutline/cutline.h>

#include <stdatomic.h>

typedef struct cl_job cl_job;

/* Blocks that are freed together. Start with {.job = job}; tasks may share one. */
typedef struct cl_arena {
    cl_job *job;
    _Atomic(union cl_block *) blocks;
} cl_arena;

struct cl_job {
    cutline_runtime runtime;
    cl_arena results; /* what the caller gets */
    _Atomic cutline_status status;
    bool in_tasks;
    /* Memory on the caller's stack, from which the first scratch blocks are cut. Without it, a
     * small batch spends a sixth of its time on asking for memory. */
    max_align_t *spare;
    size_t spare_count;
};

/* Allocates a job together with the struct that the caller will get. nullptr without memory. */
[[nodiscard]] cl_job *cl_job_start(const cutline_runtime *runtime, size_t result_size,
                                   void **result);

/* Frees the job that `result` came with, and all its results. */
void cl_job_free(void *result);

/* False once the job has failed or the caller has cancelled it. */
bool cl_job_alive(cl_job *job);

[[nodiscard]] void *cl_take(cl_arena *arena, size_t count, size_t size);
[[nodiscard]] void *cl_take_zeroed(cl_arena *arena, size_t count, size_t size);
void cl_release(cl_arena *arena);

/* Marks an arena that is released at the end of its scope. */
#define CL_SCOPED [[gnu::cleanup(cl_release)]]

/* Below this many scores, waking other threads costs more than it saves. */
constexpr size_t CL_PARALLEL_WORK = 1 << 15;

typedef void cl_task(void *argument, size_t index);

static inline bool cl_can_share(const cl_job *job)
{
    return job->runtime.parallel_for && !job->in_tasks;
}

/* Runs `count` tasks that together visit about `work` scores: on the caller's threads where that
 * pays, and in line when called from a task. */
bool cl_run(cl_job *job, size_t count, size_t work, cl_task *task, void *argument);

/* Long passes are cut into parts by their length alone, and the parts' sums are added in order.
 * That is why no result depends on the number of threads. */
typedef struct cl_range {
    size_t from, to;
} cl_range;

static inline size_t cl_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t cl_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

constexpr size_t CL_MAX_PARTS = 64;

/* A power of two, which threads tend to share out evenly. */
static inline size_t cl_part_count(size_t length, size_t least_per_part)
{
    size_t parts = 1;
    while (parts < CL_MAX_PARTS && 2 * parts * least_per_part <= length)
        parts *= 2;
    return parts;
}

static inline cl_range cl_part(size_t length, size_t parts, size_t index)
{
    return (cl_range){(uint64_t)length * index / parts, (uint64_t)length * (index + 1) / parts};
}
