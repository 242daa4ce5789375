#include "sort/bins.h"

#include "base/rows.h"

static constexpr size_t SAMPLES = 256;

cl_bins cl_bins_for(const cutline_data *data, size_t per_sign)
{
    uint64_t low = UINT64_MAX, high = 0, second = 0;
    bool any_negative = false;
    const size_t stride = data->rows / SAMPLES + 1;
    for (size_t i = 0; per_sign > 2 && data->rows > 0 && i < data->rows + stride - 1; i += stride) {
        size_t row = cl_min(i, data->rows - 1); /* sorted scores show both ends */
        double score = cl_score(data, row);
        uint64_t magnitude = cl_bits(fabs(score));
        /* Zero lies a thousand exponents from the other scores. */
        low = magnitude && magnitude < low ? magnitude : low;
        const uint64_t lesser = magnitude < high ? magnitude : high;
        second = magnitude != high && lesser > second ? lesser : second;
        high = magnitude > high ? magnitude : high;
        any_negative |= score < 0;
    }
    low = low < high ? low : high;
    cl_bins bins = {.least = cl_from_bits(low), .most = cl_from_bits(high)};
    bins.ceiling = bins.most + (bins.most - cl_from_bits(second));
    bins.lowest = cl_rough_log_odds(bins.least, bins.ceiling);
    const uint64_t range = cl_rough_log_odds(bins.most, bins.ceiling) - bins.lowest;
    while (range >> bins.shift >= per_sign)
        bins.shift++;
    bins.first_negative = (range >> bins.shift) + 1;
    bins.count = bins.first_negative + (any_negative ? bins.first_negative : 1);
    bins.deepest = any_negative ? -bins.most : -bins.least;
    return bins;
}
