/* Two doubles at a time: one SSE2 or NEON register, which every 64-bit processor has. Spelling the
 * lanes out fixes the order of additions, so sums come out the same everywhere. */
#ifndef CL_LANES_H
#define CL_LANES_H

#include <stdint.h>
#include <string.h>

typedef double cl_lanes __attribute__((vector_size(2 * sizeof(double))));

/* What a comparison of lanes gives: all ones where it holds. */
typedef int64_t cl_lane_mask __attribute__((vector_size(sizeof(cl_lanes))));

static inline cl_lanes cl_load_lanes(const double *two)
{
    cl_lanes lanes;
    memcpy(&lanes, two, sizeof lanes);
    return lanes;
}

static inline cl_lanes cl_select(cl_lane_mask where, cl_lanes then, cl_lanes otherwise)
{
    return (cl_lanes)((where & (cl_lane_mask)then) | (~where & (cl_lane_mask)otherwise));
}

static inline double cl_add_lanes(cl_lanes lanes)
{
    return lanes[0] + lanes[1];
}

/* A running total before and after each of two steps. */
typedef struct cl_steps {
    cl_lanes before, after;
} cl_steps;

/* The steps from totals[0] to totals[2]; for `count` 1, the second goes nowhere. */
static inline cl_steps cl_load_steps(const double *totals, size_t count)
{
    cl_lanes after = count > 1 ? cl_load_lanes(totals + 1) : (cl_lanes){totals[1], totals[1]};
    return (cl_steps){cl_load_lanes(totals), after};
}

#endif
