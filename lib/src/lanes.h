/* Four doubles at a time: one AVX2 register, or two of SSE2 or NEON. Spelling the lanes out fixes
 * the order of additions, so every instruction set gives the same bits. */
#ifndef CL_LANES_H
#define CL_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { CL_LANES = 4 };

typedef double cl_lanes __attribute__((vector_size(CL_LANES * sizeof(double))));

/* Lanes past the last value repeat it. For running totals, they are steps that add nothing. */
static inline cl_lanes cl_load_lanes(const double *values, size_t first, size_t last)
{
    cl_lanes lanes;
    if (first + CL_LANES - 1 <= last) {
        memcpy(&lanes, values + first, sizeof lanes);
        return lanes;
    }
    return (cl_lanes){values[first < last ? first : last],
                      values[first + 1 < last ? first + 1 : last],
                      values[first + 2 < last ? first + 2 : last], values[last]};
}

static inline void cl_store_lanes(double *values, cl_lanes lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

static inline double cl_add_lanes(cl_lanes lanes)
{
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

static inline cl_lanes cl_abs_lanes(cl_lanes lanes)
{
    typedef int64_t bits __attribute__((vector_size(sizeof lanes)));
    return (cl_lanes)((bits)lanes & INT64_MAX);
}

/* The greatest lane, or `least` if that is greater. */
static inline double cl_max_lane(cl_lanes lanes, double least)
{
    double a = lanes[0] > lanes[1] ? lanes[0] : lanes[1],
           b = lanes[2] > lanes[3] ? lanes[2] : lanes[3];
    double greatest = a > b ? a : b;
    return greatest > least ? greatest : least;
}

/* CL_AVX2_TWIN compiles a task, and all that it calls in its file, a second time for AVX2.
 * CL_FASTEST gives the one that a job is to run. */
#if defined(__x86_64__) && !defined(CUTLINE_PORTABLE)
#define CL_AVX2_TWIN(task)                                                                         \
    __attribute__((target("avx2,bmi2"), flatten)) static void task##_avx2(void *argument,          \
                                                                          size_t index)            \
    {                                                                                              \
        task(argument, index);                                                                     \
    }
#define CL_FASTEST(job, task)                                                                      \
    (!(job)->runtime.portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")  \
         ? task##_avx2                                                                             \
         : (task))
#else
#define CL_AVX2_TWIN(task)
#define CL_FASTEST(job, task) (task)
#endif

#endif
