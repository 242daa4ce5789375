#include "calibration.h"

enum {
    BINS = CUTLINE_CALIBRATION_BINS,
    FACTORS = 18, /* so many clipped probabilities multiply without underflow */
};

typedef struct sums {
    double log_loss, brier, score[BINS];
} sums;

typedef struct measuring {
    const cl_tally *tally;
    size_t edge[BINS + 1]; /* bin b holds the cuts after edge[b + 1], up to and including edge[b] */
    size_t parts;
    sums sums[CL_MAX_PARTS];
} measuring;

/* Most cuts add one row. Their probabilities are multiplied, and one logarithm serves for all. */
static double log_loss_of(const cl_tally *tally, size_t from, size_t to)
{
    double positive_product = 1, negative_product = 1, sum = 0;
    for (size_t cut = from + 1; cut <= to; cut++) {
        double hits = tally->tp[cut] - tally->tp[cut - 1];
        double alarms = tally->fp[cut] - tally->fp[cut - 1];
        double p[2] = {cl_clip_probability(1 - tally->threshold[cut]),
                       cl_clip_probability(tally->threshold[cut])};
        if (fabs(hits - alarms) == 1 && hits + alarms == 1) {
            positive_product *= hits * p[1] + alarms;
            negative_product *= alarms * p[0] + hits;
            continue;
        }
        double mass[2] = {alarms * tally->scale.negative, hits * tally->scale.positive};
        bool main = hits > alarms;
        sum += mass[main] * log(p[main]);
        if (mass[!main] > 0)
            sum += mass[!main] * log(p[!main]);
    }
    if (tally->scale.positive == tally->scale.negative)
        return -(sum + tally->scale.positive * log(positive_product * negative_product));
    return -(sum + tally->scale.positive * log(positive_product) +
             tally->scale.negative * log(negative_product));
}

static void add_cuts(const cl_tally *tally, size_t from, size_t to, size_t bin, sums *total)
{
    double brier = 0, score_sum = 0, log_loss = 0;
    for (size_t cut = from + 1; cut <= to; cut++) {
        double hits = (tally->tp[cut] - tally->tp[cut - 1]) * tally->scale.positive;
        double alarms = (tally->fp[cut] - tally->fp[cut - 1]) * tally->scale.negative;
        double score = tally->threshold[cut];
        brier += hits * (1 - score) * (1 - score) + alarms * score * score;
        score_sum += (hits + alarms) * score;
    }
    for (size_t cut = from; cut < to; cut += FACTORS)
        log_loss += log_loss_of(tally, cut, cl_min(cut + FACTORS, to));
    total->log_loss += log_loss;
    total->brier += brier;
    total->score[bin] += score_sum;
}

static void measure_part(void *argument, size_t part)
{
    measuring *work = argument;
    cl_range steps = cl_part(work->tally->last, work->parts, part);
    sums total = {0};
    for (size_t bin = 0; bin < BINS; bin++)
        add_cuts(work->tally, cl_max(steps.from, work->edge[bin + 1]),
                 cl_min(steps.to, work->edge[bin]), bin, &total);
    work->sums[part] = total;
}

bool cl_measure_calibration(cl_job *job, const cl_tally *tally, cl_losses *losses,
                            cutline_calibration *curve)
{
    measuring work;
    work.tally = tally;
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    work.edge[0] = tally->last;
    for (size_t bin = 1; bin <= BINS; bin++)
        work.edge[bin] = cl_cut_at(tally, nextafter((double)bin / BINS, 2));
    double(*points)[BINS] = curve ? cl_take(&job->results, 3, sizeof *points) : NULL;
    if (!cl_run(job, work.parts, tally->last, measure_part, &work))
        return false;

    sums total = {0};
    for (size_t part = 0; part < work.parts; part++) {
        total.log_loss += work.sums[part].log_loss;
        total.brier += work.sums[part].brier;
        for (size_t bin = 0; bin < BINS; bin++)
            total.score[bin] += work.sums[part].score[bin];
    }
    double gaps = 0;
    size_t filled = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        cl_cells above = cl_cells_at(tally, work.edge[bin + 1]);
        cl_cells with = cl_cells_at(tally, work.edge[bin]);
        double positives = with.tp - above.tp, support = positives + (with.fp - above.fp);
        gaps += fabs(positives - total.score[bin]);
        if (points && support > 0) {
            points[0][filled] = total.score[bin] / support;
            points[1][filled] = positives / support;
            points[2][filled++] = support;
        }
    }
    if (points)
        *curve = (cutline_calibration){filled, points[0], points[1], points[2]};
    double mass = cl_total(cl_cells_at(tally, 0));
    *losses = (cl_losses){cl_ratio(total.log_loss, mass), cl_ratio(total.brier, mass),
                          cl_ratio(gaps, mass)};
    return true;
}
