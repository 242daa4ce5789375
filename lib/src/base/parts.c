#include "base/parts.h"

#include <math.h>

#define X(name, by_default, needs) static_assert((needs) < CUTLINE_PART(name));
CUTLINE_PARTS(X)
#undef X

static const struct {
    bool by_default;
    cutline_parts needs;
} PARTS[] = {
#define X(name, by_default, needs) {by_default, needs},
    CUTLINE_PARTS(X)
#undef X
};

cutline_parts cl_default_parts()
{
    cutline_parts parts = 0;
    for (size_t index = 0; index < CUTLINE_PART_COUNT; index++)
        parts |= (cutline_parts)PARTS[index].by_default << index;
    return parts;
}

cutline_parts cl_parts_to_compute(const cutline_options *options, bool scored)
{
    /* A part needs only earlier ones, so one pass backwards finds them all. */
    cutline_parts parts = options->parts & (UINT64_MAX >> (64 - CUTLINE_PART_COUNT));
    for (size_t index = CUTLINE_PART_COUNT; index-- > 0;)
        if (parts >> index & 1)
            parts |= PARTS[index].needs;

    if (!scored)
        parts &= CL_UNRANKED_PARTS;
    if (isnan(options->review_cost))
        parts &= ~CUTLINE_PART(BANDS);
    if (isnan(options->cost_ratio))
        parts &= ~CUTLINE_PART(COST_CURVE);
    if (options->at_count == 0)
        parts &= ~CUTLINE_PART(POINTS);
    if (options->max_points == 0)
        parts &= ~CL_CURVE_PARTS;
    if (options->bootstrap == 0)
        parts &= ~(isnan(options->confidence) ? CL_INTERVAL_PARTS : CL_RESAMPLED_PARTS);
    return parts;
}
