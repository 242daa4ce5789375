/* What the outcomes cost, whether the options give a ratio or money. */
#pragma once

#include <cutline/cutline.h>

#include <math.h>

/* Of one case. NaN stands for a cost that differs by row. */
typedef struct cl_prices {
    double miss, false_alarm, hit;
} cl_prices;

static inline bool cl_has_cost_columns(const cutline_data *data)
{
    return data->miss_costs || data->false_alarm_costs || data->hit_costs;
}

static inline bool cl_has_money(const cutline_options *options)
{
    return !isnan(options->miss_cost) || !isnan(options->false_alarm_cost) ||
           !isnan(options->hit_cost);
}

/* The options must be settled: see cl_settle_prices. */
static inline cl_prices cl_prices_of(const cutline_options *options)
{
    if (cl_has_money(options) || isnan(options->cost_ratio))
        return (cl_prices){options->miss_cost, options->false_alarm_cost, options->hit_cost};
    return (cl_prices){options->cost_ratio, 1, 0};
}

/* Under costs in money, gives the defaults to those that have no number and no column. The cost
 * ratio becomes the one that ranks the cuts alike, or NaN if there is none. */
static inline void cl_settle_prices(cutline_options *options, const cutline_data *data)
{
    if (!cl_has_money(options) && !cl_has_cost_columns(data))
        return;
    if (!data->miss_costs && isnan(options->miss_cost))
        options->miss_cost = 1;
    if (!data->false_alarm_costs && isnan(options->false_alarm_cost))
        options->false_alarm_cost = 1;
    if (!data->hit_costs && isnan(options->hit_cost))
        options->hit_cost = 0;
    double ratio = options->miss_cost / options->false_alarm_cost;
    options->cost_ratio = options->hit_cost == 0 && ratio >= 1e-100 && ratio <= 1e100 ? ratio : NAN;
}
