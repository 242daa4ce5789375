/* Everything that follows from the four cells of a binary confusion matrix. */
#pragma once

#include "tally/prices.h"

#include <math.h>
#include <string.h>

typedef struct cl_cells {
    double tp, fp, fn, tn;
} cl_cells;

/* NaN for 0 / 0, which is how a metric comes to be undefined. */
static inline double cl_ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static inline double cl_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static inline cl_cells cl_cells_of(const cutline_point *point)
{
    return (cl_cells){point->tp, point->fp, point->fn, point->tn};
}

/* The same predictions, seen from the negative class. */
static inline cl_cells cl_mirrored(cl_cells c)
{
    return (cl_cells){.tp = c.tn, .fp = c.fn, .fn = c.fp, .tn = c.tp};
}

static inline bool cl_same_cells(cl_cells a, cl_cells b)
{
    return a.tp == b.tp && a.fp == b.fp && a.fn == b.fn && a.tn == b.tn;
}

static inline cl_cells cl_added(cl_cells a, cl_cells b)
{
    return (cl_cells){a.tp + b.tp, a.fp + b.fp, a.fn + b.fn, a.tn + b.tn};
}

static inline cl_cells cl_scaled(cl_cells c, double positive_scale, double negative_scale)
{
    return (cl_cells){c.tp * positive_scale, c.fp * negative_scale, c.fn * positive_scale,
                      c.tn * negative_scale};
}

/* The share of each cell that moves to the other cell of its class. */
typedef struct cl_shift {
    double tp, fp, fn, tn;
} cl_shift;

static inline cl_cells cl_shifted(cl_cells c, cl_shift by)
{
    return (cl_cells){c.tp * (1 - by.tp) + c.fn * by.fn, c.fp * (1 - by.fp) + c.tn * by.tn,
                      c.fn * (1 - by.fn) + c.tp * by.tp, c.tn * (1 - by.tn) + c.fp * by.fp};
}

static inline double cl_total(cl_cells c)
{
    return (c.tp + c.fn) + (c.fp + c.tn);
}

/* NaN where a cost differs by row. */
static inline double cl_priced(cl_cells c, cl_prices prices)
{
    return prices.miss * c.fn + prices.false_alarm * c.fp + prices.hit * c.tp;
}

/* In false alarms. */
static inline double cl_cost(cl_cells c, double cost_ratio)
{
    return cost_ratio * c.fn + c.fp;
}

static inline double cl_f_beta(cl_cells c, double beta)
{
    double hits = (1 + beta * beta) * c.tp;
    return cl_ratio(hits, hits + beta * beta * c.fn + c.fp);
}

/* The sums behind MCC and Cohen's kappa. Those of several classes, each against the rest, add up to
 * those of their K x K matrix. */
typedef struct cl_agreement {
    double excess, true_spread, predicted_spread, chance_errors;
} cl_agreement;

/* A power of two that brings `value` between 1 and 2, or as near as it can. Scaling by it is exact,
 * and keeps products of very small masses from vanishing. */
static inline double cl_unit_scale(double value)
{
    constexpr uint64_t EXPONENT = UINT64_C(0x7FF) << 52;
    constexpr uint64_t TWICE_THE_BIAS = UINT64_C(0x7FE) << 52;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = TWICE_THE_BIAS - (bits & EXPONENT);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* `total` is the mass of all rows, and must be the same for each class. */
static inline void cl_add_agreement(cl_agreement *sums, cl_cells c, double total)
{
    /* As large as MCC's product of four sums allows, which leaves most room for small ones. */
    const double scale = cl_unit_scale(total * 0x1p-240);
    c = cl_scaled(c, scale, scale);
    sums->excess += c.tp * c.tn - c.fp * c.fn;
    sums->true_spread += (c.tp + c.fn) * (c.fp + c.tn);
    sums->predicted_spread += (c.tp + c.fp) * (c.fn + c.tn);
    sums->chance_errors += (c.tp + c.fn) * (c.fn + c.tn);
}

static inline double cl_mcc_of(cl_agreement sums)
{
    return cl_clamp(cl_ratio(sums.excess, sqrt(sums.true_spread * sums.predicted_spread)), -1, 1);
}

static inline double cl_kappa_of(cl_agreement sums)
{
    return cl_ratio(sums.excess, sums.chance_errors);
}

static inline cl_agreement cl_binary_agreement(cl_cells c)
{
    cl_agreement sums = {};
    cl_add_agreement(&sums, c, cl_total(c));
    cl_add_agreement(&sums, cl_mirrored(c), cl_total(c));
    return sums;
}

/* cl_precision, cl_recall and the rest. */
#define X(name, formula, ...)                                                                      \
    static inline double cl_##name(cl_cells c)                                                     \
    {                                                                                              \
        return formula;                                                                            \
    }
CUTLINE_RATES(X)
#undef X

cutline_point cl_point(cl_cells cells, double threshold, const cutline_options *options);
cutline_point cl_undefined_point();
