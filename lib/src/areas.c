#include "areas.h"

#include "lanes.h"

typedef struct measuring {
    const cl_tally *tally;
    cl_cells unseen;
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

static void measure_part(void *argument, size_t part)
{
    measuring *work = argument;
    const cl_tally tally = *work->tally;
    const double positives = cl_positives(&tally), negatives = cl_negatives(&tally);
    const double skew = tally.scale.negative / tally.scale.positive;
    const double unseen_fp = work->unseen.fp, all_fn = positives + work->unseen.fn;
    const cl_range cuts = cl_part(tally.last, work->parts, part);
    cl_lanes roc = {0}, pr = {0}, pr_left = {0}, negative_pr = {0};
    cl_lanes precision = share_of((cl_lanes){0} + tally.tp[cuts.from],
                                  (cl_lanes){0} + skew * (tally.fp[cuts.from] + unseen_fp));
    for (size_t cut = cuts.from; cut < cuts.to; cut += CL_LANES) {
        cl_lanes tp_before = cl_load_lanes(tally.tp, cut, cuts.to);
        cl_lanes fp_before = cl_load_lanes(tally.fp, cut, cuts.to);
        cl_lanes tp = cl_load_lanes(tally.tp, cut + 1, cuts.to);
        cl_lanes fp = cl_load_lanes(tally.fp, cut + 1, cuts.to);
        cl_lanes hits = tp - tp_before, alarms = fp - fp_before, earlier = precision;
        precision = share_of(tp, skew * (fp + unseen_fp));
        roc += alarms * (tp_before + tp);
        pr += hits * precision;
        pr_left += hits * (cl_lanes){earlier[3], precision[0], precision[1], precision[2]};
        negative_pr += alarms * share_of(skew * (negatives - fp_before), all_fn - tp_before);
    }
    work->sums[part] = (cl_areas){cl_add_lanes(roc), cl_add_lanes(pr), cl_add_lanes(pr + pr_left),
                                  cl_add_lanes(negative_pr)};
}
CL_AVX2_TWIN(measure_part)

static double share_of_square(double sum, double whole)
{
    return cl_clamp(cl_ratio(sum, whole), 0, 1);
}

bool cl_measure_areas_with(cl_job *job, const cl_tally *tally, cl_cells unseen, cl_areas *areas)
{
    measuring work;
    work.tally = tally;
    work.unseen = unseen;
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    if (!cl_run(job, work.parts, tally->last, CL_FASTEST(job, measure_part), &work))
        return false;
    cl_areas sums = {0};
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
