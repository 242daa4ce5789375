#include "bins.h"

#include "rows.h"

enum { SAMPLES = 256, OUTER_BINS = 4 };

cl_bins cl_bins_for(const cutline_data *data, size_t per_sign)
{
    if (per_sign <= OUTER_BINS)
        return (cl_bins){.per_sign = 1};
    uint64_t low = UINT64_MAX, high = 0;
    size_t samples = cl_min(SAMPLES, data->rows);
    for (size_t i = 0; samples > 0 && i <= samples; i++) {
        size_t row = cl_part(data->rows - 1, samples, i).from; /* sorted scores show both ends */
        uint64_t magnitude = cl_bits(cl_score(data, row)) & ~CL_SIGN_BIT;
        /* Zero lies a thousand exponents from the other scores. */
        low = magnitude && magnitude < low ? magnitude : low;
        high = magnitude > high ? magnitude : high;
    }
    low = low < high ? low : high;
    cl_bins bins = {.per_sign = (int64_t)per_sign};
    while ((high - low) >> bins.shift > per_sign - OUTER_BINS)
        bins.shift++;
    bins.lowest = (int64_t)(low >> bins.shift);
    bins.lowest -= bins.lowest > 0;
    return bins;
}
