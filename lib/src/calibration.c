#include "calibration.h"

#include "lanes.h"

enum {
    BINS = CUTLINE_CALIBRATION_BINS,
    BLOCK = 2 * 18, /* 18 clipped probabilities multiply without underflow */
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

static double log_likelihood(const cl_tally *tally, size_t cut)
{
    double p[2] = {1 - tally->threshold[cut], tally->threshold[cut]};
    double mass[2] = {(tally->fp[cut] - tally->fp[cut - 1]) * tally->scale.negative,
                      (tally->tp[cut] - tally->tp[cut - 1]) * tally->scale.positive};
    size_t most = mass[1] > mass[0], rest = 1 - most;
    double sum = mass[most] * log(cl_clip_probability(p[most]));
    return mass[rest] > 0 ? sum + mass[rest] * log(cl_clip_probability(p[rest])) : sum;
}

/* Most cuts add one row. Their probabilities are multiplied, so that one logarithm serves for many.
 * The others, and any probability that needs clipping, are listed and taken one by one. */
static void add_block(const cl_tally *tally, size_t from, size_t to, size_t bin, sums *total)
{
    const cl_lanes one = {1, 1};
    cl_lanes brier = {0}, score_sum = {0}, product = one;
    int64_t multiplied[BLOCK];
    cl_lane_mask all_multiplied = {-1, -1};
    for (size_t cut = from; cut < to; cut += 2) {
        cl_steps tp = cl_load_steps(tally->tp + cut, to - cut);
        cl_steps fp = cl_load_steps(tally->fp + cut, to - cut);
        cl_lanes score = cl_load_steps(tally->threshold + cut, to - cut).after;
        cl_lanes hits = (tp.after - tp.before) * tally->scale.positive;
        cl_lanes alarms = (fp.after - fp.before) * tally->scale.negative;
        cl_lanes of_hits = hits * score, of_alarms = alarms * (1 - score), mass = hits + alarms;
        brier += hits * (1 - score) * (1 - score) + alarms * score * score;
        score_sum += mass * score;
        cl_lane_mask plain =
            (mass == 1) & (of_hits * of_alarms == 0) & (score * (1 - score) > DBL_EPSILON);
        product *= cl_select(plain, of_hits + of_alarms, one);
        all_multiplied &= plain;
        memcpy(multiplied + (cut - from), &plain, sizeof plain);
    }
    total->brier += cl_add_lanes(brier);
    total->score[bin] += cl_add_lanes(score_sum);
    total->log_loss -= log(product[0]) + log(product[1]);
    if (all_multiplied[0] && all_multiplied[1])
        return;

    size_t others[BLOCK], count = 0;
    for (size_t cut = from; cut < to; cut++) {
        others[count] = cut + 1;
        count += !multiplied[cut - from];
    }
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log_likelihood(tally, others[i]);
    total->log_loss -= sum;
}

static void measure_part(void *argument, size_t part)
{
    measuring *work = argument;
    cl_range steps = cl_part(work->tally->last, work->parts, part);
    sums total = {0};
    for (size_t bin = 0; bin < BINS; bin++) {
        size_t to = cl_min(steps.to, work->edge[bin]);
        for (size_t from = cl_max(steps.from, work->edge[bin + 1]); from < to; from += BLOCK)
            add_block(work->tally, from, cl_min(from + BLOCK, to), bin, &total);
    }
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
