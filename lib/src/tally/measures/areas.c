#include "tally/measures/areas.h"

#include "base/lanes.h"
#include "base/processor.h"

#include <float.h>

static constexpr size_t BLOCK = 256;

typedef enum summing : uint8_t { OF_WEIGHTS, OF_COUNTS, IN_ANY_ORDER } summing;

/* IN_ANY_ORDER splits each term into multiples of two fixed units, whose sums are exact. So a tally
 * gives the same bits whether it is abridged or not. */
typedef struct split_sum {
    cl_lanes high, low;
} split_sum;

typedef struct lane_sums {
    cl_lanes roc, negative_pr;
    split_sum pr, pr_trapezoid;
} lane_sums;

/* What each part copies, so that it can stay in registers. */
typedef struct pass {
    const double *tp, *fp, *fn, *tn;
    double positives, negatives;
    cl_cells unseen;
    cl_extra_areas extras;
    double skew;         /* what a negative weighs against a positive */
    cl_scale unit;       /* brings each class's weights near a total of 1 */
    double coarse, fine; /* adding one rounds a term to its unit */
} pass;

typedef struct measuring {
    const cl_tally *tally;
    pass each;
    size_t parts;
    lane_sums sums[CL_MAX_PARTS];
} measuring;

/* 1 where there is no mass, as at the start of the PR curve. For counts a trace does that faster:
 * it is too small to change any other share, and too large to make a slow subnormal. */
static inline cl_lanes share_of(bool weighted, cl_lanes part, cl_lanes rest)
{
    if (!weighted)
        return (part + 1e-200) / ((part + 1e-200) + rest);
    cl_lanes whole = part + rest;
    return cl_choose_lanes(whole > 0, part / whole, cl_same_lanes(1));
}

static inline void add_terms(const pass *work, summing kind, cl_lanes terms, split_sum *sum)
{
    const cl_lanes high = kind == IN_ANY_ORDER ? (terms + work->coarse) - work->coarse : terms;
    sum->high += high;
    if (kind == IN_ANY_ORDER)
        sum->low += ((terms - high) + work->fine) - work->fine;
}

static split_sum split_sums_added(split_sum a, split_sum b)
{
    return (split_sum){a.high + b.high, a.low + b.low};
}

static double total_of(split_sum sum)
{
    return cl_add_lanes(sum.high) + cl_add_lanes(sum.low);
}

/* A step may lose a mass that is small beside the running sum. The area so far is then large beside
 * what that mass would have added, provided that each class is summed from its own end. */
[[gnu::always_inline]] static inline void add_positives(const pass *work, summing kind, size_t cut,
                                                        size_t last, cl_lanes *precision,
                                                        lane_sums *sums)
{
    const bool weighted = kind == OF_WEIGHTS;
    const cl_scale unit = weighted ? work->unit : (cl_scale){1, 1};
    const cl_lanes tp = cl_load_lanes(work->tp, cut + 1, last),
                   fp = cl_load_lanes(work->fp, cut + 1, last);
    const cl_lanes step = (tp - cl_load_lanes(work->tp, cut, last)) * unit.positive,
                   earlier = *precision;
    const cl_lanes below =
        weighted ? cl_load_lanes(work->tn, cut + 1, last) + cl_load_lanes(work->tn, cut, last)
                 : (work->negatives - fp) + (work->negatives - cl_load_lanes(work->fp, cut, last));
    const cl_lanes own = *precision = share_of(weighted, tp, work->skew * (fp + work->unseen.fp));
    sums->roc += step * (below * unit.negative);
    add_terms(work, kind, step * own, &sums->pr);
    if (work->extras & CL_PR_TRAPEZOID)
        add_terms(work, kind, step * ((cl_lanes){earlier[3], own[0], own[1], own[2]} + own),
                  &sums->pr_trapezoid);
}

[[gnu::always_inline]] static inline void add_negatives(const pass *work, bool weighted, size_t cut,
                                                        size_t last, lane_sums *sums)
{
    cl_lanes step, tn, fn;
    if (weighted) {
        tn = cl_load_lanes(work->tn, cut, last);
        fn = cl_load_lanes(work->fn, cut, last) + work->unseen.fn;
        step = (tn - cl_load_lanes(work->tn, cut + 1, last)) * work->unit.negative;
    } else {
        const cl_lanes fp = cl_load_lanes(work->fp, cut, last);
        tn = work->negatives - fp;
        fn = (work->positives + work->unseen.fn) - cl_load_lanes(work->tp, cut, last);
        step = cl_load_lanes(work->fp, cut + 1, last) - fp;
    }
    sums->negative_pr += step * share_of(weighted, work->skew * tn, fn);
}

/* Divisions take the time, so each class skips the blocks that have none of its rows. */
[[gnu::always_inline]] static inline void add_block(const pass *work, summing kind, cl_range cuts,
                                                    size_t last, lane_sums *sums)
{
    const bool weighted = kind == OF_WEIGHTS;
    if (work->tp[cuts.to] > work->tp[cuts.from]) {
        cl_lanes precision =
            share_of(weighted, cl_same_lanes(work->tp[cuts.from]),
                     cl_same_lanes(work->skew * (work->fp[cuts.from] + work->unseen.fp)));
        for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES)
            add_positives(work, kind, cut, last, &precision, sums);
    }
    if (work->extras & CL_NEGATIVE_PR && (weighted ? work->tn[cuts.to] < work->tn[cuts.from]
                                                   : work->fp[cuts.to] > work->fp[cuts.from]))
        for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES)
            add_negatives(work, weighted, cut, last, sums);
}

[[gnu::always_inline]] static inline lane_sums sums_over(const pass work, summing kind,
                                                         cl_range cuts, bool prefetches)
{
    lane_sums sums = {};
    size_t from = cuts.from;
    for (; from + BLOCK <= cuts.to; from += BLOCK) {
        if (prefetches) {
            cl_prefetch_ahead(work.tp + from, BLOCK * sizeof(double));
            cl_prefetch_ahead(work.fp + from, BLOCK * sizeof(double));
        }
        if (prefetches && kind == OF_WEIGHTS) {
            cl_prefetch_ahead(work.tn + from, BLOCK * sizeof(double));
            if (work.extras & CL_NEGATIVE_PR)
                cl_prefetch_ahead(work.fn + from, BLOCK * sizeof(double));
        }
        /* No load of a whole block passes its end, so none needs a check. */
        add_block(&work, kind, (cl_range){from, from + BLOCK}, SIZE_MAX, &sums);
    }
    add_block(&work, kind, (cl_range){from, cuts.to}, cuts.to, &sums);
    return sums;
}

static void sum_part(void *argument, size_t part)
{
    measuring *work = argument;
    const cl_range cuts = cl_part(work->tally->last, work->parts, part);
    const bool is_long = work->parts > 1;
    /* With a constant, each call compiles to loops that do not ask again. */
    work->sums[part] = work->tally->fn ? sums_over(work->each, OF_WEIGHTS, cuts, is_long)
                       : work->tally->abridgeable
                           ? sums_over(work->each, IN_ANY_ORDER, cuts, is_long)
                           : sums_over(work->each, OF_COUNTS, cuts, is_long);
}
CL_VECTOR_CLONES(sum_part)

static double share_of_square(double sum, double whole)
{
    return cl_clamp(cl_ratio(sum, whole), 0, 1);
}

static pass pass_over(const cl_tally *tally, cl_extra_areas extras, cl_cells unseen)
{
    const double positives = cl_positives(tally), negatives = cl_negatives(tally);
    const double coarse = 4 / cl_unit_scale(positives);
    return (pass){tally->tp,
                  tally->fp,
                  tally->fn,
                  tally->tn,
                  positives,
                  negatives,
                  unseen,
                  extras,
                  .skew = tally->scale.negative / tally->scale.positive,
                  .unit = tally->fn ? (cl_scale){cl_unit_scale(positives), cl_unit_scale(negatives)}
                                    : (cl_scale){1, 1},
                  .coarse = coarse,
                  .fine = coarse * DBL_EPSILON * coarse};
}

bool cl_measure_areas(cl_job *job, const cl_tally *tally, cl_extra_areas extras, cl_cells unseen,
                      cl_areas *areas)
{
    measuring work;
    work.tally = tally;
    work.each = pass_over(tally, extras, unseen);
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    if (!cl_run(job, work.parts, tally->last, CL_FASTEST(job, sum_part), &work))
        return false;
    lane_sums sums = work.sums[0];
    for (const lane_sums *next = work.sums + 1; next < work.sums + work.parts; next++)
        sums = (lane_sums){sums.roc + next->roc, sums.negative_pr + next->negative_pr,
                           split_sums_added(sums.pr, next->pr),
                           split_sums_added(sums.pr_trapezoid, next->pr_trapezoid)};
    /* With whole masses, `roc` counts pairs exactly and AUROC is rounded once. */
    double positives = cl_positives(tally) * work.each.unit.positive;
    double negatives = cl_negatives(tally) * work.each.unit.negative;
    *areas = (cl_areas){
        share_of_square(cl_add_lanes(sums.roc), 2 * positives * negatives),
        share_of_square(total_of(sums.pr), positives),
        extras & CL_PR_TRAPEZOID ? share_of_square(total_of(sums.pr_trapezoid), 2 * positives)
                                 : NAN,
        extras & CL_NEGATIVE_PR ? share_of_square(cl_add_lanes(sums.negative_pr), negatives) : NAN};
    return true;
}
