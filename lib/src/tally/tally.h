/* A binary problem reduced to its cuts. Ties are settled here and nowhere else: every metric, curve
 * and objective is a pass over a tally. */
#pragma once

#include "base/job.h"
#include "base/score_format.h"
#include "tally/point.h"

/* What `prevalence` multiplies each class's masses by. */
typedef struct cl_scale {
    double positive, negative;
} cl_scale;

/* Cut 0 calls nobody positive. Cut i calls the i highest distinct scores positive. */
typedef struct cl_tally {
    size_t last; /* the cut that calls everybody positive */
    double *threshold;
    double *tp, *fp; /* masses as sent, before `scale` */
    cl_scale scale;
    cl_score_format format;
    double rounding; /* bounds the relative error of tp and fp; 0 when they count cases */
} cl_tally;

/* Tallies the scores of binary `data`, with a scale of 1. */
bool cl_tally_rows(cl_arena *arena, const cutline_data *data, cl_tally *tally);

/* Room for cuts 0 to `most`, holding only cut 0 of `like` and sharing its scale and rounding. */
bool cl_tally_like(cl_arena *arena, const cl_tally *like, size_t most, cl_tally *tally);

/* A scale of 1 where `prevalence` is not set or a class is absent. */
cl_scale cl_scale_to(double prevalence, double positives, double negatives);

/* The cut that calls the scores of `threshold` or more positive. */
size_t cl_cut_at(const cl_tally *tally, double threshold);

/* A cut's threshold as it is reported. */
static inline double cl_threshold_at(const cl_tally *tally, size_t cut)
{
    cl_score_format format = tally->format;
    if (cut == 0 && tally->last > 0)
        return cl_just_above(format.type, cl_threshold_of(format, tally->threshold[1]));
    return cl_threshold_of(format, tally->threshold[cut]);
}

/* The first cut after `cut` that adds a positive, or last + 1. Skips fast where they are rare. */
static inline size_t cl_next_positive_cut(const cl_tally *tally, size_t cut)
{
    constexpr size_t LEAP = 16;
    double found = tally->tp[cut];
    while (cut + LEAP <= tally->last && tally->tp[cut + LEAP] <= found)
        cut += LEAP;
    while (cut <= tally->last && tally->tp[cut] <= found)
        cut++;
    return cut;
}

static inline double cl_positives(const cl_tally *tally)
{
    return tally->tp[tally->last];
}

static inline double cl_negatives(const cl_tally *tally)
{
    return tally->fp[tally->last];
}

/* No fewer than the cuts that add a positive. */
static inline size_t cl_max_positive_cuts(const cl_tally *tally)
{
    bool counts_cases = tally->rounding == 0 && cl_positives(tally) < (double)tally->last;
    size_t cuts = counts_cases ? (size_t)cl_positives(tally) : 0;
    for (size_t cut = 1; !counts_cases && cut <= tally->last; cut++)
        cuts += tally->tp[cut] > tally->tp[cut - 1];
    return cuts;
}

static inline cl_cells cl_unscaled_cells(const cl_tally *tally, size_t cut)
{
    double tp = tally->tp[cut], fp = tally->fp[cut];
    return (cl_cells){tp, fp, cl_positives(tally) - tp, cl_negatives(tally) - fp};
}

static inline cl_cells cl_cells_at(const cl_tally *tally, size_t cut)
{
    return cl_scaled(cl_unscaled_cells(tally, cut), tally->scale.positive, tally->scale.negative);
}

static inline void cl_append_cut(cl_tally *tally, double threshold, double tp, double fp)
{
    size_t cut = ++tally->last;
    tally->threshold[cut] = threshold;
    tally->tp[cut] = tp;
    tally->fp[cut] = fp;
}
