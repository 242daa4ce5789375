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

typedef struct measuring {
    const cl_tally *tally;
    cl_cells unseen;
    bool both_classes;
    double skew;   /* what a negative weighs against a positive */
    cl_scale unit; /* brings each class's weights near a total of 1 */
    size_t parts;
    double coarse, fine; /* adding one rounds a term to its unit */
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

static inline void add_terms(const measuring *work, summing kind, cl_lanes terms, split_sum *sum)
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
[[gnu::always_inline]] static inline void add_positives(const measuring *work, summing kind,
                                                        cl_range cuts, lane_sums *sums)
{
    const bool weighted = kind == OF_WEIGHTS;
    const double *tps = work->tally->tp, *fps = work->tally->fp, *tns = work->tally->tn;
    const double unseen = work->unseen.fp, negatives = cl_negatives(work->tally), skew = work->skew;
    const cl_scale unit = weighted ? work->unit : (cl_scale){1, 1};
    cl_lanes precision = share_of(weighted, cl_same_lanes(tps[cuts.from]),
                                  cl_same_lanes(skew * (fps[cuts.from] + unseen)));
    for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES) {
        cl_lanes tp = cl_load_lanes(tps, cut + 1, cuts.to),
                 fp = cl_load_lanes(fps, cut + 1, cuts.to);
        cl_lanes step = (tp - cl_load_lanes(tps, cut, cuts.to)) * unit.positive,
                 earlier = precision;
        cl_lanes below =
            weighted ? cl_load_lanes(tns, cut + 1, cuts.to) + cl_load_lanes(tns, cut, cuts.to)
                     : (negatives - fp) + (negatives - cl_load_lanes(fps, cut, cuts.to));
        precision = share_of(weighted, tp, skew * (fp + unseen));
        sums->roc += step * (below * unit.negative);
        earlier = (cl_lanes){earlier[3], precision[0], precision[1], precision[2]};
        add_terms(work, kind, step * precision, &sums->pr);
        add_terms(work, kind, step * (earlier + precision), &sums->pr_trapezoid);
    }
}

[[gnu::always_inline]] static inline void add_negatives(const measuring *work, bool weighted,
                                                        cl_range cuts, lane_sums *sums)
{
    const cl_tally *tally = work->tally;
    const double *tps = tally->tp, *fps = tally->fp, *fns = tally->fn, *tns = tally->tn;
    const double unseen = work->unseen.fn, skew = work->skew, unit = work->unit.negative;
    const double negatives = cl_negatives(tally), positives = cl_positives(tally) + unseen;
    for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES) {
        cl_lanes step, tn, fn;
        if (weighted) {
            tn = cl_load_lanes(tns, cut, cuts.to);
            fn = cl_load_lanes(fns, cut, cuts.to) + unseen;
            step = (tn - cl_load_lanes(tns, cut + 1, cuts.to)) * unit;
        } else {
            cl_lanes fp = cl_load_lanes(fps, cut, cuts.to);
            tn = negatives - fp;
            fn = positives - cl_load_lanes(tps, cut, cuts.to);
            step = cl_load_lanes(fps, cut + 1, cuts.to) - fp;
        }
        sums->negative_pr += step * share_of(weighted, skew * tn, fn);
    }
}

/* Divisions take the time, so each class skips the blocks that have none of its rows. */
[[gnu::always_inline]] static inline lane_sums sums_over(const measuring *work, summing kind,
                                                         cl_range cuts)
{
    lane_sums sums = {};
    for (size_t from = cuts.from; from < cuts.to; from += BLOCK) {
        cl_range block = {from, cl_min(from + BLOCK, cuts.to)};
        cl_cells before = cl_unscaled_cells(work->tally, from),
                 after = cl_unscaled_cells(work->tally, block.to);
        if (work->parts > 1) {
            cl_prefetch_ahead(work->tally->tp + from, BLOCK * sizeof(double));
            cl_prefetch_ahead(work->tally->fp + from, BLOCK * sizeof(double));
        }
        if (work->parts > 1 && kind == OF_WEIGHTS) {
            cl_prefetch_ahead(work->tally->tn + from, BLOCK * sizeof(double));
            cl_prefetch_ahead(work->tally->fn + from, work->both_classes * BLOCK * sizeof(double));
        }
        if (after.tp > before.tp)
            add_positives(work, kind, block, &sums);
        if (work->both_classes && after.tn < before.tn)
            add_negatives(work, kind == OF_WEIGHTS, block, &sums);
    }
    return sums;
}

static void sum_part(void *argument, size_t part)
{
    measuring *work = argument;
    const cl_range cuts = cl_part(work->tally->last, work->parts, part);
    /* With a constant, each call compiles to loops that do not ask again. */
    work->sums[part] = work->tally->fn            ? sums_over(work, OF_WEIGHTS, cuts)
                       : work->tally->abridgeable ? sums_over(work, IN_ANY_ORDER, cuts)
                                                  : sums_over(work, OF_COUNTS, cuts);
}
CL_VECTOR_CLONES(sum_part)

static double share_of_square(double sum, double whole)
{
    return cl_clamp(cl_ratio(sum, whole), 0, 1);
}

bool cl_measure_areas(cl_job *job, const cl_tally *tally, bool both_classes, cl_cells unseen,
                      cl_areas *areas)
{
    measuring work;
    work.tally = tally;
    work.unseen = unseen;
    work.both_classes = both_classes;
    work.skew = tally->scale.negative / tally->scale.positive;
    work.unit = tally->fn ? (cl_scale){cl_unit_scale(cl_positives(tally)),
                                       cl_unit_scale(cl_negatives(tally))}
                          : (cl_scale){1, 1};
    work.coarse = 4 / cl_unit_scale(cl_positives(tally));
    work.fine = work.coarse * DBL_EPSILON * work.coarse;
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    if (!cl_run(job, work.parts, tally->last, CL_FASTEST(job, sum_part), &work))
        return false;
    lane_sums sums = work.sums[0];
    for (const lane_sums *next = work.sums + 1; next < work.sums + work.parts; next++)
        sums = (lane_sums){sums.roc + next->roc, sums.negative_pr + next->negative_pr,
                           split_sums_added(sums.pr, next->pr),
                           split_sums_added(sums.pr_trapezoid, next->pr_trapezoid)};
    /* With whole masses, `roc` counts pairs exactly and AUROC is rounded once. */
    double positives = cl_positives(tally) * work.unit.positive;
    double negatives = cl_negatives(tally) * work.unit.negative;
    *areas =
        (cl_areas){share_of_square(cl_add_lanes(sums.roc), 2 * positives * negatives),
                   share_of_square(total_of(sums.pr), positives),
                   share_of_square(total_of(sums.pr_trapezoid), 2 * positives),
                   both_classes ? share_of_square(cl_add_lanes(sums.negative_pr), negatives) : NAN};
    return true;
}
