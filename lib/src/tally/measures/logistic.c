/* Newton's method. A long tally is first fitted with its cuts pooled, which leaves two or three
 * passes over the whole. */
#include "tally/measures/logistic.h"

#include "base/exponential.h"
#include "base/logarithm.h"
#include "base/processor.h"

#include <float.h>

static constexpr size_t POOLED_CUTS = 64;
static constexpr size_t MOST_PASSES = 400;

/* Newton's method squares the error, so a step this small is the last that matters. */
static constexpr double LAST_STEP = 1e-6;

/* The fitted log-odds are level + slope (x - centre). */
typedef struct line {
    double level, slope, centre;
} line;

/* Per unit of mass: the loss, the likelihood's gradient, and the information matrix. */
typedef struct moments {
    double loss, residual, residual_x, weight, weight_x, weight_xx;
} moments;

typedef struct pass {
    const cl_tally *tally; /* whose thresholds are log-odds */
    line at;
    size_t parts;
    moments sums[CL_MAX_PARTS];
} pass;

static void sum_part(void *argument, size_t part)
{
    pass *work = argument;
    const cl_tally tally = *work->tally;
    const line at = work->at;
    const cl_range cuts = cl_part(tally.last, work->parts, part);
    const double total = cl_total(cl_cells_at(&tally, 0));
    const double per_positive = tally.scale.positive / total,
                 per_negative = tally.scale.negative / total;
    cl_lanes loss = {}, residual = {}, residual_x = {}, weight = {}, weight_x = {}, weight_xx = {};
    for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES) {
        const cl_mass_lanes step = cl_steps_after(&tally, cut, cuts.to);
        const cl_lanes positive = step.positive * per_positive,
                       negative = step.negative * per_negative;
        const cl_lanes x = cl_load_lanes(tally.threshold, cut + 1, cuts.to) - at.centre;
        const cl_lanes fitted = at.level + at.slope * x;
        const cl_chances chance = cl_chances_of(fitted);
        const cl_lanes error = positive * chance.no - negative * chance.yes;
        const cl_lanes variance = (positive + negative) * chance.yes * chance.no;
        loss += (positive + negative) * cl_log1p_lanes(chance.long_odds) +
                cl_choose_lanes(fitted < 0, positive, negative) * cl_abs_lanes(fitted);
        residual += error;
        residual_x += error * x;
        weight += variance;
        weight_x += variance * x;
        weight_xx += variance * x * x;
    }
    work->sums[part] =
        (moments){cl_add_lanes(loss),   cl_add_lanes(residual), cl_add_lanes(residual_x),
                  cl_add_lanes(weight), cl_add_lanes(weight_x), cl_add_lanes(weight_xx)};
}
CL_VECTOR_CLONES(sum_part)

static bool measure(cl_job *job, const cl_tally *tally, line at, moments *total)
{
    pass work;
    work.tally = tally;
    work.at = at;
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    if (!cl_run(job, work.parts, tally->last, CL_FASTEST(job, sum_part), &work))
        return false;
    *total = (moments){};
    for (const moments *part = work.sums; part < work.sums + work.parts; part++) {
        total->loss += part->loss;
        total->residual += part->residual;
        total->residual_x += part->residual_x;
        total->weight += part->weight;
        total->weight_x += part->weight_x;
        total->weight_xx += part->weight_xx;
    }
    return true;
}

static double prior_log_odds(const cl_tally *tally)
{
    const cl_cells all = cl_cells_at(tally, tally->last);
    return log(all.tp) - log(all.fp);
}

/* The residual falls as the intercept grows, so each pass narrows a bracket. Where Newton's step
 * would leave it, the bracket is halved. */
static double fit_intercept(cl_job *job, const cl_tally *tally, double start)
{
    double low = prior_log_odds(tally) - tally->threshold[1];
    double high = prior_log_odds(tally) - tally->threshold[tally->last];
    double intercept = cl_clamp(isnan(start) ? 0 : start, low, high);
    moments m;
    for (size_t i = 0; i < MOST_PASSES && measure(job, tally, (line){intercept, 1, 0}, &m); i++) {
        *(m.residual > 0 ? &low : &high) = intercept;
        const double step = m.residual == 0 ? 0 : m.residual / m.weight, next = intercept + step;
        if (fabs(step) <= LAST_STEP)
            return next;
        intercept = low < next && next < high ? next : low / 2 + high / 2;
        if (intercept == low || intercept == high)
            return intercept;
    }
    return NAN;
}

/* The highest and lowest log-odds at which a class has mass. */
static cutline_interval reach_of(const cl_tally *tally, bool positive)
{
    size_t ends[2] = {1, tally->last};
    for (size_t from_below = 0; from_below < 2; from_below++)
        for (size_t *cut = &ends[from_below]; ends[0] < ends[1];
             *cut += from_below ? SIZE_MAX : 1) {
            const cl_masses step = cl_step_to(tally, *cut);
            if ((positive ? step.positive : step.negative) > 0)
                break;
        }
    return (cutline_interval){tally->threshold[ends[1]], tally->threshold[ends[0]]};
}

/* A step that raises the loss is halved. The slope is NaN where the classes do not overlap, since
 * a steeper line then always fits better. */
static line fit_line(cl_job *job, const cl_tally *tally, line start)
{
    const line none = {NAN, NAN, NAN};
    const cutline_interval positives = reach_of(tally, true), negatives = reach_of(tally, false);
    const double low = fmax(positives.low, negatives.low),
                 high = fmin(positives.high, negatives.high);
    if (positives.low >= negatives.high || negatives.low >= positives.high)
        return none;
    line best = isnan(start.slope) ? (line){prior_log_odds(tally), 0, low / 2 + high / 2} : start;
    line step = {};
    double least_loss = INFINITY;
    for (size_t i = 0; i < MOST_PASSES; i++) {
        const line at = {best.level + step.level, best.slope + step.slope, best.centre};
        moments m;
        if (!measure(job, tally, at, &m))
            break;
        /* About the weighted mean of x, the two parameters are independent. */
        const double shift = m.weight_x / m.weight, spread = m.weight_xx - shift * m.weight_x;
        if (!(m.loss <= least_loss * (1 + 1e-12) && m.weight > 0)) {
            step = (line){.level = step.level / 2, .slope = step.slope / 2};
            continue;
        }
        least_loss = m.loss;
        best = (line){at.level + at.slope * shift, at.slope, at.centre + shift};
        step = (line){};
        if (!(spread > 1e-6 * m.weight_xx)) /* it cancelled, so measure it from the new centre */
            continue;
        step.level = m.residual / m.weight;
        step.slope = (m.residual_x - shift * m.residual) / spread;
        const double reach = tally->threshold[1] - tally->threshold[tally->last];
        if (fabs(step.level) <= LAST_STEP &&
            fabs(step.slope) <= LAST_STEP * fmax(fabs(at.slope), 1 / reach))
            return (line){best.level + step.level, best.slope + step.slope, best.centre};
    }
    return none;
}

typedef struct converting {
    const cl_tally *tally;
    double *log_odds;
    size_t parts;
} converting;

static void convert_part(void *argument, size_t part)
{
    const converting work = *(const converting *)argument;
    const cl_range cuts = cl_part(work.tally->last, work.parts, part);
    for (size_t cut = cuts.from + 1; cut <= cuts.to; cut += CL_LANES) {
        const cl_lanes p = cl_clamp_lanes(cl_load_lanes(work.tally->threshold, cut, cuts.to),
                                          DBL_EPSILON, 1 - DBL_EPSILON);
        cl_put_lanes(work.log_odds, cut, cuts.to + 1, cl_log_lanes(cl_factor_lanes(p / (1 - p))));
    }
}
CL_VECTOR_CLONES(convert_part)

static bool rank_by_log_odds(cl_arena *arena, cl_tally *tally)
{
    if (tally->format.log_odds)
        return true;
    converting work = {tally, cl_take(arena, tally->last + 1, sizeof(double)),
                       cl_part_count(tally->last, CL_PARALLEL_WORK)};
    if (!cl_run(arena->job, work.parts, tally->last, CL_FASTEST(arena->job, convert_part), &work))
        return false;
    work.log_odds[0] = INFINITY;
    tally->threshold = work.log_odds;
    return true;
}

/* Each pool of cuts stands at its middle one. */
static bool pool_cuts(cl_arena *arena, const cl_tally *tally, cl_tally *pooled)
{
    if (!cl_tally_like(arena, tally, tally->last / POOLED_CUTS + 1, pooled))
        return false;
    for (size_t from = 0; from < tally->last; from += POOLED_CUTS) {
        const size_t to = cl_min(from + POOLED_CUTS, tally->last);
        cl_copy_cut(pooled, tally, to, cl_masses_between(tally, from, to));
        pooled->threshold[pooled->last] =
            tally->threshold[(from + 1 + to) / 2] / 2 + tally->threshold[(from + 2 + to) / 2] / 2;
    }
    return true;
}

bool cl_fit_logistic(cl_job *job, const cl_tally *tally, cutline_calibration_fit *fit)
{
    if (cl_positives(tally) == 0 || cl_negatives(tally) == 0)
        return true;
    CL_SCOPED cl_arena scratch = {.job = job};
    cl_tally whole = *tally, pooled;
    if (!rank_by_log_odds(&scratch, &whole))
        return false;
    double intercept = NAN;
    line start = {NAN, NAN, NAN};
    if (whole.last > POOLED_CUTS * POOLED_CUTS) {
        if (!pool_cuts(&scratch, &whole, &pooled))
            return false;
        intercept = fit_intercept(job, &pooled, intercept);
        start = fit_line(job, &pooled, start);
    }
    fit->intercept = fit_intercept(job, &whole, intercept);
    fit->slope = fit_line(job, &whole, start).slope;
    return cl_job_alive(job);
}
