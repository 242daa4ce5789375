/* What suits the processor: instructions that are chosen at run time, and prefetching. */
#pragma once

#include "base/job.h"

constexpr size_t CL_CACHE_LINE = 64;

/* For a pass that is at `size` bytes of an array, fetches as many further on. The processor does
 * not look far enough ahead of a loop that has much to compute. */
[[gnu::always_inline]] static inline void cl_prefetch_ahead(const void *at, size_t size)
{
    constexpr size_t DISTANCE = 2048;
    /* An integer, unlike a pointer, may pass the array's end. */
    for (size_t offset = 0; offset < size; offset += CL_CACHE_LINE)
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)((uintptr_t)at + DISTANCE + offset));
}

/* CL_VECTOR_CLONES compiles a task, and all that it calls in its file, again for AVX2 and AVX-512.
 * CL_FASTEST gives the one of `name`, `name`_avx2 and `name`_avx512 that a job is to run. */
#if defined(__x86_64__) && !defined(CUTLINE_PORTABLE)
#define CL_HAS_CLONES
#define CL_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define CL_AVX512 __attribute__((target("avx2,bmi,bmi2,avx512f,avx512vl,avx512bw,avx512dq")))

#define CL_CLONE(task, suffix, target)                                                             \
    target __attribute__((flatten)) static void task##suffix(void *argument, size_t index)         \
    {                                                                                              \
        task(argument, index);                                                                     \
    }
#define CL_VECTOR_CLONES(task) CL_CLONE(task, _avx2, CL_AVX2) CL_CLONE(task, _avx512, CL_AVX512)

static inline bool cl_may_use_avx2(const cl_job *job)
{
    return job->runtime.instructions != CUTLINE_BASE_INSTRUCTIONS &&
           __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

/* Processors from before VBMI2 lower their clock for AVX-512. Later ones have all that we use. */
static inline bool cl_may_use_avx512(const cl_job *job)
{
    return job->runtime.instructions == CUTLINE_ALL_INSTRUCTIONS &&
           __builtin_cpu_supports("avx512vbmi2");
}

#define CL_FASTEST(job, name)                                                                      \
    (cl_may_use_avx512(job) ? name##_avx512 : cl_may_use_avx2(job) ? name##_avx2 : (name))
#else
#define CL_VECTOR_CLONES(task)
#define CL_FASTEST(job, name) ((void)(job), (name))
#endif
