/* Four doubles at a time: one AVX2 register, or two of SSE2 or NEON. Spelling the lanes out fixes
 * the order of additions, so every instruction set gives the same bits. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

constexpr size_t CL_LANES = 4;

typedef double cl_lanes __attribute__((vector_size(CL_LANES * sizeof(double))));
typedef int64_t cl_lane_mask __attribute__((vector_size(sizeof(cl_lanes)))); /* of a comparison */
typedef uint64_t cl_lane_bits __attribute__((vector_size(sizeof(cl_lanes))));

static inline cl_lanes cl_lanes_at(const void *values)
{
    cl_lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

/* Lanes past the last value repeat it. For running totals, they are steps that add nothing. */
static inline cl_lanes cl_load_lanes(const double *values, size_t first, size_t last)
{
    if (__builtin_expect(first + CL_LANES - 1 <= last, 1))
        return cl_lanes_at(values + first);
    return (cl_lanes){values[first < last ? first : last],
                      values[first + 1 < last ? first + 1 : last],
                      values[first + 2 < last ? first + 2 : last], values[last]};
}

/* Lanes past the last value are 0. */
static inline cl_lanes cl_load_terms(const double *values, size_t first, size_t last)
{
    if (__builtin_expect(first + CL_LANES - 1 <= last, 1))
        return cl_lanes_at(values + first);
    return (cl_lanes){first <= last ? values[first] : 0, first + 1 <= last ? values[first + 1] : 0,
                      first + 2 <= last ? values[first + 2] : 0, 0};
}

static inline void cl_store_lanes(void *values, cl_lanes lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

/* Writes nothing from values[end] on. */
static inline void cl_put_lanes(double *values, size_t first, size_t end, cl_lanes lanes)
{
    if (__builtin_expect(first + CL_LANES <= end, 1)) {
        cl_store_lanes(values + first, lanes);
        return;
    }
    if (first < end)
        values[first] = lanes[0];
    if (first + 1 < end)
        values[first + 1] = lanes[1];
    if (first + 2 < end)
        values[first + 2] = lanes[2];
}

static inline double cl_add_lanes(cl_lanes lanes)
{
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

static inline cl_lanes cl_abs_lanes(cl_lanes lanes)
{
    return (cl_lanes)((cl_lane_bits)lanes & INT64_MAX);
}

static inline cl_lanes cl_same_lanes(double value)
{
    return (cl_lanes){value, value, value, value};
}

static inline cl_lanes cl_choose_lanes(cl_lane_mask first, cl_lanes a, cl_lanes b)
{
    return (cl_lanes)((first & (cl_lane_mask)a) | (~first & (cl_lane_mask)b));
}

/* Lane by lane, since GCC takes a comparison apart where registers hold only two. */
static inline cl_lanes cl_clamp_lanes(cl_lanes lanes, double low, double high)
{
    double each[CL_LANES];
    cl_store_lanes(each, lanes);
#pragma GCC unroll 1
    for (size_t i = 0; i < CL_LANES; i++) {
        const double raised = each[i] < low ? low : each[i];
        each[i] = raised > high ? high : raised;
    }
    return cl_lanes_at(each);
}

/* The first `count` lanes, or all. */
static inline cl_lane_mask cl_first_lanes(size_t count)
{
    static const int64_t edge[2 * CL_LANES] = {-1, -1, -1, -1};
    return (cl_lane_mask)cl_lanes_at(edge + (count < CL_LANES ? CL_LANES - count : 0));
}

static inline uint64_t cl_or_lanes(cl_lane_bits lanes)
{
    return (lanes[0] | lanes[1]) | (lanes[2] | lanes[3]);
}

/* The greatest lane, or `least` if that is greater. */
static inline double cl_max_lane(cl_lanes lanes, double least)
{
    double a = lanes[0] > lanes[1] ? lanes[0] : lanes[1],
           b = lanes[2] > lanes[3] ? lanes[2] : lanes[3];
    double greatest = a > b ? a : b;
    return greatest > least ? greatest : least;
}
