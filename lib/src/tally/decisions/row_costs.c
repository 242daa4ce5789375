#include "tally/decisions/row_costs.h"

#include "base/exponential.h"
#include "base/processor.h"
#include "base/rows.h"

#include <float.h>

typedef struct deciding {
    const cutline_data *rows;
    cl_row_rule rule;
    cl_prices prices;
    cl_scale scale;
    cl_outcome parts[CL_MAX_PARTS];
} deciding;

typedef struct price_lanes {
    cl_lanes miss, false_alarm, hit;
} price_lanes;

static inline cl_lanes lanes_of(const double *column, double otherwise, size_t row, size_t last)
{
    return column ? cl_load_lanes(column, row, last) : cl_same_lanes(otherwise);
}

/* A row on its own threshold is acted on, as under any other. So `no` gives way by what rounding
 * may have taken from `yes`. */
static inline cl_lane_mask acting_pays(cl_lanes scores, bool log_odds, price_lanes prices)
{
    cl_chances chance;
    if (log_odds) {
        chance = cl_chances_of(scores);
    } else {
        chance.yes = cl_clamp_lanes(scores, 0, 1);
        chance.no = (1 - chance.yes) - chance.yes * DBL_EPSILON;
    }
    const cl_lanes gain = prices.miss - prices.hit;
    return (gain > 0) &
           (chance.yes * gain >= chance.no * prices.false_alarm * (1 - 8 * DBL_EPSILON));
}

static void decide_part(void *argument, size_t part)
{
    deciding *work = argument;
    const cutline_data data = *work->rows;
    const cl_prices usual = work->prices;
    const cl_scale scale = work->scale;
    const cl_row_rule rule = work->rule;
    const cl_range rows = cl_part(data.rows, cl_row_parts(&data), part);
    cl_lanes tp = {}, fp = {}, fn = {}, tn = {}, cost = {};
    for (size_t first = rows.from; first < rows.to; first += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, rows.to - first), last = first + count - 1;
        double evidence[CL_BATCH], masses[CL_BATCH], labels[CL_BATCH];
        for (size_t i = count; i < CL_BATCH; i++)
            evidence[i] = masses[i] = labels[i] = 0;
        cl_copy_masses(&data, first, count, masses);
        for (size_t i = 0; i < count; i++)
            labels[i] = data.labels[first + i];
        for (size_t i = 0; rule == CL_BY_PREDICTION && i < count; i++)
            evidence[i] = data.predictions[first + i];
        if (rule != CL_BY_PREDICTION)
            cl_copy_scores(&data, first, count, evidence);
        for (size_t i = 0, row = first; i < count; i += CL_LANES, row += CL_LANES) {
            const price_lanes prices = {
                lanes_of(data.miss_costs, usual.miss, row, last) * scale.positive,
                lanes_of(data.false_alarm_costs, usual.false_alarm, row, last) * scale.negative,
                lanes_of(data.hit_costs, usual.hit, row, last) * scale.positive};
            const cl_lanes seen = cl_lanes_at(evidence + i), mass = cl_lanes_at(masses + i);
            const cl_lane_mask acts = rule == CL_BY_PREDICTION
                                          ? seen > 0
                                          : acting_pays(seen, rule == CL_BY_LOG_ODDS, prices);
            const cl_lanes positive = mass * cl_lanes_at(labels + i), negative = mass - positive;
            const cl_lanes hit = cl_choose_lanes(acts, positive, (cl_lanes){});
            const cl_lanes alarm = cl_choose_lanes(acts, negative, (cl_lanes){});
            tp += hit;
            fp += alarm;
            fn += positive - hit;
            tn += negative - alarm;
            cost += hit * prices.hit + alarm * prices.false_alarm + (positive - hit) * prices.miss;
        }
    }
    work->parts[part] =
        (cl_outcome){{cl_add_lanes(tp), cl_add_lanes(fp), cl_add_lanes(fn), cl_add_lanes(tn)},
                     cl_add_lanes(cost)};
}
CL_VECTOR_CLONES(decide_part)

bool cl_decide_rows(cl_job *job, const cutline_data *rows, cl_row_rule rule, cl_prices prices,
                    cl_scale scale, cl_outcome *outcome)
{
    deciding work = {rows, rule, prices, .scale = scale};
    if (!cl_run(job, cl_row_parts(rows), rows->rows, CL_FASTEST(job, decide_part), &work))
        return false;
    cl_outcome sum = {};
    for (size_t part = 0; part < cl_row_parts(rows); part++)
        sum = (cl_outcome){cl_added(sum.cells, work.parts[part].cells),
                           sum.cost + work.parts[part].cost};
    *outcome = (cl_outcome){cl_scaled(sum.cells, scale.positive, scale.negative), sum.cost};
    return true;
}
