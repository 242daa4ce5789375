#include "tally/areas.h"

#include "base/lanes.h"
#include "base/processor.h"

constexpr size_t BLOCK = 256;

typedef struct measuring {
    const cl_tally *tally;
    cl_cells unseen;
    bool both_classes;
    size_t parts;
    cl_areas sums[CL_MAX_PARTS];
} measuring;

/* The trace makes the share 1 where there is no mass, as at the start of the PR curve. It is too
 * small to change any other, and large enough that 0 of something is not a slow subnormal. */
static inline cl_lanes share_of(cl_lanes part, cl_lanes rest)
{
    const double trace = 1e-200;
    part += trace;
    return part / (part + rest);
}

typedef struct lane_sums {
    cl_lanes roc, pr, pr_left, negative_pr;
} lane_sums;

static inline void add_hits(const measuring *work, cl_range cuts, double skew, lane_sums *sums)
{
    const double *tps = work->tally->tp, *fps = work->tally->fp;
    const double unseen = work->unseen.fp, negatives = cl_negatives(work->tally);
    cl_lanes precision =
        share_of(cl_same_lanes(tps[cuts.from]), cl_same_lanes(skew * (fps[cuts.from] + unseen)));
    for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES) {
        cl_lanes tp = cl_load_lanes(tps, cut + 1, cuts.to),
                 fp = cl_load_lanes(fps, cut + 1, cuts.to);
        cl_lanes hits = tp - cl_load_lanes(tps, cut, cuts.to), earlier = precision;
        precision = share_of(tp, skew * (fp + unseen));
        sums->roc += hits * ((negatives - fp) + (negatives - cl_load_lanes(fps, cut, cuts.to)));
        sums->pr += hits * precision;
        sums->pr_left += hits * (cl_lanes){earlier[3], precision[0], precision[1], precision[2]};
    }
}

static inline void add_alarms(const measuring *work, cl_range cuts, double skew, lane_sums *sums)
{
    const double *tps = work->tally->tp, *fps = work->tally->fp;
    const double negatives = cl_negatives(work->tally);
    const double positives = cl_positives(work->tally) + work->unseen.fn;
    for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES) {
        cl_lanes fp = cl_load_lanes(fps, cut, cuts.to), tp = cl_load_lanes(tps, cut, cuts.to);
        cl_lanes alarms = cl_load_lanes(fps, cut + 1, cuts.to) - fp;
        sums->negative_pr += alarms * share_of(skew * (negatives - fp), positives - tp);
    }
}

/* Divisions take the time, so each class skips the blocks that have none of its rows. */
static void sum_part(void *argument, size_t part)
{
    measuring *work = argument;
    const cl_tally *tally = work->tally;
    const double skew = tally->scale.negative / tally->scale.positive;
    const cl_range cuts = cl_part(tally->last, work->parts, part);
    lane_sums sums = {};
    for (size_t from = cuts.from; from < cuts.to; from += BLOCK) {
        cl_range block = {from, cl_min(from + BLOCK, cuts.to)};
        if (tally->tp[block.to] > tally->tp[from])
            add_hits(work, block, skew, &sums);
        if (work->both_classes && tally->fp[block.to] > tally->fp[from])
            add_alarms(work, block, skew, &sums);
    }
    work->sums[part] = (cl_areas){cl_add_lanes(sums.roc), cl_add_lanes(sums.pr),
                                  cl_add_lanes(sums.pr + sums.pr_left),
                                  work->both_classes ? cl_add_lanes(sums.negative_pr) : NAN};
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
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    if (!cl_run(job, work.parts, tally->last, CL_FASTEST(job, sum_part), &work))
        return false;
    cl_areas sums = {};
    for (size_t part = 0; part < work.parts; part++) {
        sums.roc += work.sums[part].roc;
        sums.pr += work.sums[part].pr;
        sums.pr_trapezoid += work.sums[part].pr_trapezoid;
        sums.negative_pr += work.sums[part].negative_pr;
    }
    /* With whole masses, `roc` counts pairs exactly and AUROC is rounded once. */
    double positives = cl_positives(tally), negatives = cl_negatives(tally);
    *areas = (cl_areas){share_of_square(sums.roc, 2 * positives * negatives),
                        share_of_square(sums.pr, positives),
                        share_of_square(sums.pr_trapezoid, 2 * positives),
                        share_of_square(sums.negative_pr, negatives)};
    return true;
}
