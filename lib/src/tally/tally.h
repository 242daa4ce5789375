/* A binary problem reduced to its cuts. Ties are settled here and nowhere else: every metric, curve
 * and objective is a pass over a tally.
 *
 * Counts of cases are exact, so all else follows from tp and fp by subtraction. Under weights, a
 * small mass would be lost in the difference of two large sums, so the tally has more columns.
 * A pass that reads them through the functions here is right for both. */
#pragma once

#include "base/job.h"
#include "base/lanes.h"
#include "base/score_format.h"
#include "tally/point.h"

/* What `prevalence` multiplies each class's masses by. */
typedef struct cl_scale {
    double positive, negative;
} cl_scale;

/* Of the rows at one score or between two cuts, before `scale`. */
typedef struct cl_masses {
    double positive, negative;
} cl_masses;

/* Which cuts a tally has. Those that add only negatives lie on straight lines, of the ROC curve and
 * of the PR curve, so the areas and the hull come out the same without them. */
typedef enum cl_detail : uint8_t {
    CL_EVERY_CUT,
    CL_ABRIDGED, /* the first, the last, those that add a positive, their neighbours, and others */
    CL_GAPS      /* see gaps.h */
} cl_detail;

/* Cut 0 predicts nobody positive. Cut i predicts the i highest distinct scores positive. */
typedef struct cl_tally {
    size_t last;       /* the cut that predicts everybody positive */
    double *threshold; /* as ranked; cl_threshold_at has it as reported */
    double *tp, *fp;   /* masses as sent, before `scale` */
    double *fn, *tn;   /* under weights, summed from the lowest score up; else nullptr */
    /* Under weights, the mass that each cut adds; nullptr without them, and in a resample. */
    double *positive_step, *negative_step;
    cl_scale scale;
    cl_score_format format;
    double rounding; /* bounds the relative error of the four cells; 0 when they count cases */
    cl_detail detail;
    bool abridgeable; /* its rows have no masses, so other parts might have got another detail */
} cl_tally;

/* Bounds the relative error of cl_masses_between, and of a ratio of its results, under weights. */
constexpr double CL_STEP_ROUNDING = 1e-11;

/* Tallies the scores of binary `data`, with a scale of 1. */
[[nodiscard]] bool cl_tally_rows(cl_arena *arena, const cutline_data *data, cl_tally *tally);

/* The same, but it may be CL_ABRIDGED. Without `thresholds`, that column is nullptr. */
[[nodiscard]] bool cl_tally_abridged(cl_arena *arena, const cutline_data *data, bool thresholds,
                                     cl_tally *tally);

/* Room for cuts 0 to `most` of rows with or without weights, and a scale of 1. */
[[nodiscard]] bool cl_tally_room(cl_arena *arena, size_t most, bool weighted, cl_tally *tally);

/* Sets the threshold of cut 0 from that of cut 1. */
void cl_set_first_threshold(cl_tally *tally);

/* Room for cuts 0 to `most`, with the columns of `like` and only its cut 0. To fill it, either copy
 * cuts from `like`, or append steps and then accumulate them. */
[[nodiscard]] bool cl_tally_like(cl_arena *arena, const cl_tally *like, size_t most,
                                 cl_tally *tally);

/* `step` is what the cut adds to the one that was copied before it. */
void cl_copy_cut(cl_tally *to, const cl_tally *from, size_t cut, cl_masses step);

void cl_append_step(cl_tally *tally, double threshold, cl_masses step);
[[nodiscard]] bool cl_accumulate_steps(cl_job *job, cl_tally *tally);

/* A scale of 1 where `prevalence` is not set or a class is absent. */
cl_scale cl_scale_to(double prevalence, double positives, double negatives);

/* The cut that predicts the ranked scores of `cutoff` or more positive. */
size_t cl_cut_at(const cl_tally *tally, double cutoff);

/* A cut's threshold as it is reported. */
static inline double cl_threshold_at(const cl_tally *tally, size_t cut)
{
    const cl_score_format format = tally->format;
    if (cut == 0 && tally->last > 0)
        return cl_oriented(
            format,
            cl_just_above(format.type,
                          cl_oriented(format, cl_threshold_of(format, tally->threshold[1]))));
    return format.log_odds ? cl_threshold_of(format, tally->threshold[cut])
                           : cl_oriented(format, tally->threshold[cut]);
}

/* The same in log-odds; NaN without a transform. */
static inline double cl_logit_threshold_at(const cl_tally *tally, size_t cut)
{
    return tally->format.log_odds ? cl_oriented(tally->format, tally->threshold[cut]) : NAN;
}

static inline double cl_positives(const cl_tally *tally)
{
    return tally->tp[tally->last];
}

static inline double cl_negatives(const cl_tally *tally)
{
    return tally->fp[tally->last];
}

static inline cl_cells cl_unscaled_cells(const cl_tally *tally, size_t cut)
{
    double tp = tally->tp[cut], fp = tally->fp[cut];
    if (tally->fn)
        return (cl_cells){tp, fp, tally->fn[cut], tally->tn[cut]};
    return (cl_cells){tp, fp, cl_positives(tally) - tp, cl_negatives(tally) - fp};
}

static inline cl_cells cl_cells_at(const cl_tally *tally, size_t cut)
{
    return cl_scaled(cl_unscaled_cells(tally, cut), tally->scale.positive, tally->scale.negative);
}

/* Where a tally has no columns for its steps, they wait in tp and fp to be accumulated, and are
 * later read from there. */
static inline double *cl_positive_steps(const cl_tally *tally)
{
    return tally->positive_step ? tally->positive_step : tally->tp;
}

static inline double *cl_negative_steps(const cl_tally *tally)
{
    return tally->negative_step ? tally->negative_step : tally->fp;
}

/* What `cut` adds to the one before it. */
static inline cl_masses cl_step_to(const cl_tally *tally, size_t cut)
{
    if (tally->positive_step)
        return (cl_masses){tally->positive_step[cut], tally->negative_step[cut]};
    return (cl_masses){tally->tp[cut] - tally->tp[cut - 1], tally->fp[cut] - tally->fp[cut - 1]};
}

static inline cl_masses cl_masses_added(cl_masses a, cl_masses b)
{
    return (cl_masses){a.positive + b.positive, a.negative + b.negative};
}

static inline cl_masses cl_scaled_masses(const cl_tally *tally, cl_masses masses)
{
    return (cl_masses){masses.positive * tally->scale.positive,
                       masses.negative * tally->scale.negative};
}

/* One class's share of cl_masses_between. */
double cl_sum_of_steps(const double *so_far, const double *step, size_t earlier, size_t later);

/* What the later cut adds to the earlier. Under weights this may visit each cut between them. */
static inline cl_masses cl_masses_between(const cl_tally *tally, size_t earlier, size_t later)
{
    if (tally->positive_step)
        return (cl_masses){cl_sum_of_steps(tally->tp, tally->positive_step, earlier, later),
                           cl_sum_of_steps(tally->fp, tally->negative_step, earlier, later)};
    return (cl_masses){tally->tp[later] - tally->tp[earlier],
                       tally->fp[later] - tally->fp[earlier]};
}

typedef struct cl_mass_lanes {
    cl_lanes positive, negative;
} cl_mass_lanes;

/* The steps to the four cuts after `cut`, and 0 past `last`. */
static inline cl_mass_lanes cl_steps_after(const cl_tally *tally, size_t cut, size_t last)
{
    if (tally->positive_step)
        return (cl_mass_lanes){cl_load_terms(tally->positive_step, cut + 1, last),
                               cl_load_terms(tally->negative_step, cut + 1, last)};
    return (cl_mass_lanes){
        cl_load_lanes(tally->tp, cut + 1, last) - cl_load_lanes(tally->tp, cut, last),
        cl_load_lanes(tally->fp, cut + 1, last) - cl_load_lanes(tally->fp, cut, last)};
}

/* Lists the cuts at which tp grows. */
[[nodiscard]] const uint32_t *cl_positive_cuts(cl_arena *arena, const cl_tally *tally,
                                               size_t *count);
