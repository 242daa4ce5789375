#include "inference/replicates.h"

#include <math.h>

typedef struct replicating {
    cl_job *job;
    const cl_estimator *estimator;
    const cl_replicates *replicates;
    uint64_t seed;
    size_t parts;
} replicating;

static void replicate_part(void *argument, size_t part)
{
    const replicating *work = argument;
    const cl_estimator *estimator = work->estimator;
    const cl_range rounds = cl_part(work->replicates->count, work->parts, part);
    CL_SCOPED cl_arena scratch = {.job = work->job};
    void *workspace = estimator->workspace(estimator->argument, &scratch);
    for (size_t round = rounds.from; workspace && round < rounds.to && cl_job_alive(work->job);
         round++) {
        double *values = work->replicates->values + round * estimator->statistics;
        for (size_t i = 0; i < estimator->statistics; i++)
            values[i] = NAN;
        estimator->estimate(estimator->argument, workspace, cl_random_stream(work->seed, round),
                            values);
    }
}

bool cl_replicate(cl_arena *arena, const cutline_options *options, const cl_estimator *estimator,
                  cl_replicates *replicates)
{
    const size_t count = options->bootstrap;
    *replicates =
        (cl_replicates){count, estimator->statistics,
                        .values = cl_take(arena, count, estimator->statistics * sizeof(double)),
                        .ordered = cl_take(arena, count, sizeof(double))};
    /* Each part makes a workspace, which a few small resamples would not repay. */
    const size_t scores = estimator->scores + estimator->statistics;
    replicating work = {arena->job, estimator, replicates, options->seed,
                        cl_part_count(count, 1 + CL_PARALLEL_WORK / 4 / scores)};
    return cl_run(arena->job, work.parts, count * scores, replicate_part, &work);
}

/* Puts `value` into a heap, the largest first, in place of its root. */
static void replace_largest(double *heap, size_t count, double value)
{
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

/* The lower percentile of `sign` times the values. Only the tail is kept in order, in a heap. */
static double percentile(const cl_replicates *replicates, double confidence, size_t statistic,
                         double sign)
{
    const double *values = replicates->values + statistic;
    const size_t stride = replicates->statistics, end = replicates->count * stride;
    size_t defined = 0;
    for (size_t i = 0; i < end; i += stride)
        defined += !isnan(values[i]);
    if (defined == 0)
        return NAN;
    const size_t tail = 1 + (size_t)((1 - confidence) / 2 * (double)(defined - 1));
    double *heap = replicates->ordered;
    for (size_t i = 0; i < tail; i++)
        heap[i] = INFINITY;
    for (size_t i = 0; i < end; i += stride)
        if (sign * values[i] < heap[0])
            replace_largest(heap, tail, sign * values[i]);
    return sign * heap[0];
}

cutline_interval cl_percentiles(const cl_replicates *replicates, double confidence, size_t for_low,
                                size_t for_high)
{
    return (cutline_interval){percentile(replicates, confidence, for_low, 1),
                              percentile(replicates, confidence, for_high, -1)};
}

double cl_replicate_sum(const cl_replicates *replicates, size_t statistic)
{
    double sum = 0;
    for (size_t round = 0; round < replicates->count; round++) {
        double value = replicates->values[round * replicates->statistics + statistic];
        sum += isnan(value) ? 0 : value;
    }
    return sum;
}

/* By Welford's method. */
cl_moments cl_replicate_moments(const cl_replicates *replicates, size_t statistic, size_t minus)
{
    double count = 0, mean = 0, squares = 0, largest = 0;
    for (size_t round = 0; round < replicates->count; round++) {
        const double *values = replicates->values + round * replicates->statistics;
        const double value = values[statistic] - (minus == CL_NOTHING ? 0 : values[minus]);
        if (!isfinite(value))
            continue;
        const double step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
        largest = fmax(largest, fabs(values[statistic]));
    }
    const double variance = count > 1 ? squares / (count - 1) : NAN, noise = 1e-14 * largest;
    return (cl_moments){count, mean, variance <= noise * noise ? 0 : variance};
}

/* Resamples of n units vary (n - 1) / n as much as samples do. */
cl_error_estimate cl_standard_error(cl_moments resampled, double units)
{
    if (!(units > 1) || resampled.count < 2)
        return (cl_error_estimate){NAN, 1};
    return (cl_error_estimate){sqrt(resampled.variance * units / (units - 1)),
                               1 / (1 / (units - 1) + 1 / (resampled.count - 1))};
}
