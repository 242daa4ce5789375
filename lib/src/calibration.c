#include "calibration.h"

#include "lanes.h"

enum {
    BINS = CUTLINE_CALIBRATION_BINS,
    BLOCK = 18 * CL_LANES, /* 18 clipped probabilities multiply without underflow */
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

/* Most cuts add one row. Their probabilities are multiplied, so that one logarithm serves many. */
typedef struct factors {
    double probability[BLOCK];  /* of the row's class */
    double irregularity[BLOCK]; /* 0 for a cut that adds one row */
    size_t count;               /* whole lanes, so the last few may lie past the last cut */
} factors;

/* Takes the other cuts' logarithms one by one, and leaves factors of 1 in their place. */
static double take_irregular_cuts(const cl_tally *tally, size_t from, size_t to, factors *block)
{
    /* Listed first, as a branch on each would mispredict. */
    uint8_t listed[BLOCK] = {0}, length = 0;
    for (size_t i = 0; i < block->count; i++) {
        listed[length] = (uint8_t)i;
        length += block->irregularity[i] > 0;
    }
    double sum = 0;
    for (size_t i = 0; i < length; i++) {
        if (from + listed[i] < to)
            sum += log_likelihood(tally, from + listed[i] + 1);
        block->probability[listed[i]] = 1;
    }
    return sum;
}

static void add_block(const cl_tally *tally, size_t from, size_t to, size_t bin, sums *total)
{
    const cl_scale scale = tally->scale;
    cl_lanes brier = {0}, score_sum = {0}, irregularity = {0};
    factors block;
    block.count = 0;
    for (size_t cut = from; cut < to; cut += CL_LANES, block.count += CL_LANES) {
        cl_lanes score = cl_load_lanes(tally->threshold, cut + 1, to);
        cl_lanes hits = cl_load_lanes(tally->tp, cut + 1, to) - cl_load_lanes(tally->tp, cut, to);
        cl_lanes alarms = cl_load_lanes(tally->fp, cut + 1, to) - cl_load_lanes(tally->fp, cut, to);
        hits *= scale.positive;
        alarms *= scale.negative;
        cl_lanes mass = hits + alarms;
        brier += hits * (1 - score) * (1 - score) + alarms * score * score;
        score_sum += mass * score;
        cl_lanes irregular = (mass - 1) * (mass - 1) + hits * alarms;
        irregularity += irregular;
        cl_store_lanes(block.irregularity + block.count, irregular);
        cl_store_lanes(block.probability + block.count, cl_abs_lanes(alarms - score));
    }
    total->brier += cl_add_lanes(brier);
    total->score[bin] += cl_add_lanes(score_sum);

    if (tally->threshold[from + 1] > 1 - DBL_EPSILON || tally->threshold[to] < DBL_EPSILON)
        for (size_t i = 0; i < block.count; i++)
            block.probability[i] = cl_clip_probability(block.probability[i]);
    double sum = cl_add_lanes(irregularity) > 0 ? take_irregular_cuts(tally, from, to, &block) : 0;
    cl_lanes product = {1, 1, 1, 1};
    for (size_t i = 0; i < block.count; i += CL_LANES)
        product *= cl_load_lanes(block.probability, i, SIZE_MAX);
    for (size_t lane = 0; lane < CL_LANES; lane++)
        sum += log(product[lane]);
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
CL_AVX2_TWIN(measure_part)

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
    if (!cl_run(job, work.parts, tally->last, CL_FASTEST(job, measure_part), &work))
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
