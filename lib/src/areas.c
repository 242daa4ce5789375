#include "areas.h"

#include <float.h>

enum { BLOCK = 256, LANES = 2 };

typedef struct measuring {
    const cl_tally *tally;
    size_t parts;
    cl_areas sums[CL_MAX_PARTS];
} measuring;

/* Adds the steps from cut `from` to cut `from + count`. Dividing in a loop of its own, and summing
 * in lanes, lets the compiler use vector instructions without reordering any addition. */
static void add_block(const cl_tally *tally, size_t from, size_t count, cl_areas *sums)
{
    const double *tp = tally->tp + from, *fp = tally->fp + from;
    double positives = cl_positives(tally), negatives = cl_negatives(tally);
    double skew = tally->scale.negative / tally->scale.positive;
    double precision[BLOCK + 1], terms[4][BLOCK + LANES];
    for (size_t i = 0; i <= count; i++)
        precision[i] = tp[i] / (tp[i] + skew * fp[i] + DBL_MIN);
    if (from == 0)
        precision[0] = 1;
    for (size_t i = 0; i < count; i++) {
        double hits = tp[i + 1] - tp[i], alarms = fp[i + 1] - fp[i];
        double tn = skew * (negatives - fp[i]), fn = positives - tp[i];
        terms[0][i] = alarms * (tp[i] + tp[i + 1]);
        terms[1][i] = hits * precision[i + 1];
        terms[2][i] = hits * (precision[i] + precision[i + 1]);
        terms[3][i] = alarms * (tn / (tn + fn + DBL_MIN));
    }
    double lanes[4][LANES] = {{0}};
    for (size_t area = 0; area < 4; area++)
        terms[area][count] = 0;
    for (size_t i = 0; i < count; i += LANES)
        for (size_t area = 0; area < 4; area++)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[area][lane] += terms[area][i + lane];
    sums->roc += lanes[0][0] + lanes[0][1];
    sums->pr += lanes[1][0] + lanes[1][1];
    sums->pr_trapezoid += lanes[2][0] + lanes[2][1];
    sums->negative_pr += lanes[3][0] + lanes[3][1];
}

static void measure_part(void *argument, size_t part)
{
    measuring *work = argument;
    cl_range steps = cl_part(work->tally->last, work->parts, part);
    cl_areas sums = {0};
    for (size_t from = steps.from; from < steps.to; from += BLOCK)
        add_block(work->tally, from, cl_min(BLOCK, steps.to - from), &sums);
    work->sums[part] = sums;
}

static double share_of_square(double sum, double whole)
{
    return cl_clamp(cl_ratio(sum, whole), 0, 1);
}

bool cl_measure_areas(cl_job *job, const cl_tally *tally, cl_areas *areas)
{
    measuring work;
    work.tally = tally;
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    if (!cl_run(job, work.parts, tally->last, measure_part, &work))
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
