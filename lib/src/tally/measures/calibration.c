#include "tally/measures/calibration.h"

#include "base/exponential.h"
#include "base/logarithm.h"
#include "base/processor.h"
#include "sort/entry.h"

static constexpr size_t BINS = CUTLINE_CALIBRATION_BINS;
static constexpr size_t FACTORS =
    18; /* this many clipped probabilities multiply without underflow */
static constexpr size_t BLOCK = FACTORS * CL_LANES;

typedef struct sums {
    double log_loss, brier, score[BINS];
} sums;

typedef struct measuring {
    const cl_tally *tally;
    size_t edge[BINS + 1]; /* bin b holds the cuts after edge[b + 1], up to and including edge[b] */
    size_t parts;
    sums sums[CL_MAX_PARTS];
} measuring;

/* Four neighbouring cuts: their scores, and the masses that each adds. */
typedef struct steps {
    cl_lanes score, positive, negative;
} steps;

static inline steps steps_after(const cl_tally *tally, size_t cut, size_t last)
{
    cl_prefetch_ahead(tally->threshold + cut, sizeof(cl_lanes));
    cl_prefetch_ahead(cl_positive_steps(tally) + cut, sizeof(cl_lanes));
    cl_prefetch_ahead(cl_negative_steps(tally) + cut, sizeof(cl_lanes));
    cl_mass_lanes mass = cl_steps_after(tally, cut, last);
    return (steps){cl_load_lanes(tally->threshold, cut + 1, last),
                   mass.positive * tally->scale.positive, mass.negative * tally->scale.negative};
}

/* Most cuts add one row. Their probabilities are multiplied, so that one logarithm serves all. */
typedef struct lane_sums {
    cl_lanes brier, score;
    cl_factored likelihood;  /* of those cuts */
    cl_lanes log_likelihood; /* of the others */
} lane_sums;

static inline cl_lane_mask adds_one_row(steps four, double row_mass)
{
    return (four.positive + four.negative == row_mass) & (four.positive * four.negative == 0);
}

/* Bit i of `listed` is set if the i-th four cuts hold any that are not in the product. */
static inline cl_lanes log_likelihood_of(const cl_tally *tally, size_t from, size_t to,
                                         double row_mass, uint64_t listed)
{
    /* A logarithm is a long chain, which overlaps with the next only in a short loop. */
    cl_factored probability[2 * FACTORS];
    cl_lanes mass[2 * FACTORS], sum = {};
    size_t count = 0;
    for (; listed; listed &= listed - 1) {
        steps four = steps_after(tally, from + (size_t)__builtin_ctzll(listed) * CL_LANES, to);
        cl_lane_mask wanted = ~adds_one_row(four, row_mass), found = four.positive > 0;
        cl_lanes doubt = 1 - four.score, none = {};
        probability[count] =
            cl_factor_lanes(cl_clip_probabilities(cl_choose_lanes(found, four.score, doubt)));
        mass[count++] =
            cl_choose_lanes(wanted, cl_choose_lanes(found, four.positive, four.negative), none);
        probability[count] = cl_factor_lanes(cl_clip_probabilities(doubt));
        mass[count] = cl_choose_lanes(found, four.negative, none);
        count += cl_or_lanes((cl_lane_bits)mass[count]) != 0;
    }
    for (size_t i = 0; i < count; i++)
        sum += mass[i] * cl_log_lanes(probability[i]);
    return sum;
}

static inline void add_probabilities(const cl_tally *tally, size_t from, size_t to,
                                     bool needs_clipping, lane_sums *total)
{
    const double row_mass = needs_clipping ? NAN : 1; /* which no cut has */
    cl_lanes product = total->likelihood.fraction;
    cl_lane_bits listed = {}, bit = listed + 1;
    for (size_t cut = from; cut < to; cut += CL_LANES, bit += bit) {
        steps four = steps_after(tally, cut, to);
        if (needs_clipping)
            four.score = cl_clamp_lanes(four.score, 0, 1);
        cl_lanes doubt = 1 - four.score;
        total->brier += four.positive * doubt * doubt + four.negative * four.score * four.score;
        total->score += (four.positive + four.negative) * four.score;
        cl_lane_mask single = adds_one_row(four, row_mass);
        product *=
            cl_choose_lanes(single, cl_abs_lanes(four.negative - four.score), cl_same_lanes(1));
        listed |= bit & ~(cl_lane_bits)single;
    }
    cl_factored joined = cl_factor_lanes(product);
    total->likelihood =
        (cl_factored){joined.fraction, total->likelihood.exponent + joined.exponent};
    if (cl_or_lanes(listed))
        total->log_likelihood += log_likelihood_of(tally, from, to, row_mass, cl_or_lanes(listed));
}

/* A row's loss is that of the likelier outcome, plus the log-odds against its own if it is the
 * other. So no probability is clipped, however sure the score. */
static inline void add_log_odds(const cl_tally *tally, size_t from, size_t to, lane_sums *total)
{
    for (size_t cut = from; cut < to; cut += CL_LANES) {
        const steps four = steps_after(tally, cut, to);
        const cl_chances chance = cl_chances_of(four.score);
        cl_lanes mass = four.positive + four.negative;
        cl_lanes surprised = cl_choose_lanes(four.score < 0, four.positive, four.negative);
        total->brier +=
            four.positive * chance.no * chance.no + four.negative * chance.yes * chance.yes;
        total->score += mass * chance.yes;
        total->log_likelihood -=
            mass * cl_log1p_lanes(chance.long_odds) + surprised * cl_abs_lanes(four.score);
    }
}

static inline void add_block(const cl_tally *tally, size_t from, size_t to, lane_sums *total)
{
    if (tally->format.log_odds)
        add_log_odds(tally, from, to, total);
    else if (tally->threshold[from + 1] > 1 - DBL_EPSILON || tally->threshold[to] < DBL_EPSILON)
        add_probabilities(tally, from, to, true, total);
    else
        add_probabilities(tally, from, to, false, total);
}

static void measure_part(void *argument, size_t part)
{
    measuring *work = argument;
    const cl_tally tally = *work->tally;
    const cl_range cuts = cl_part(tally.last, work->parts, part);
    sums *total = &work->sums[part];
    lane_sums own = {.likelihood.fraction = cl_same_lanes(1)};
    for (size_t bin = 0; bin < BINS; bin++) {
        size_t to = cl_min(cuts.to, work->edge[bin]);
        own.score = (cl_lanes){};
        for (size_t from = cl_max(cuts.from, work->edge[bin + 1]); from < to; from += BLOCK)
            add_block(&tally, from, cl_min(from + BLOCK, to), &own);
        total->score[bin] = cl_add_lanes(own.score);
    }
    total->log_loss = 0 - cl_add_lanes(own.log_likelihood + cl_log_lanes(own.likelihood));
    total->brier = cl_add_lanes(own.brier);
}
CL_VECTOR_CLONES(measure_part)

/* The last cut whose score is a probability above `edge`. */
static size_t last_cut_above(const cl_tally *tally, double edge)
{
    if (!tally->format.log_odds)
        return cl_cut_at(tally, cl_from_bits(cl_bits(edge) + 1));
    size_t cut = 0;
    for (size_t candidates = tally->last + 1; candidates > 1; candidates -= candidates / 2)
        cut += cl_threshold_at(tally, cut + candidates / 2) > edge ? candidates / 2 : 0;
    return cut;
}

bool cl_measure_calibration(cl_job *job, const cl_tally *tally, cl_losses *losses,
                            cutline_calibration *curve)
{
    measuring work;
    work.tally = tally;
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    work.edge[0] = tally->last;
    work.edge[BINS] = 0;
    for (size_t bin = 1; bin < BINS; bin++)
        work.edge[bin] = last_cut_above(tally, (double)bin / BINS);
    double (*points)[BINS] = curve ? cl_take(&job->results, 3, sizeof *points) : nullptr;
    if (!cl_run(job, work.parts, tally->last, CL_FASTEST(job, measure_part), &work))
        return false;

    sums total = {};
    for (size_t part = 0; part < work.parts; part++) {
        total.log_loss += work.sums[part].log_loss;
        total.brier += work.sums[part].brier;
        for (size_t bin = 0; bin < BINS; bin++)
            total.score[bin] += work.sums[part].score[bin];
    }
    double gaps = 0;
    size_t filled = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        cl_masses mass = cl_masses_between(tally, work.edge[bin + 1], work.edge[bin]);
        double positives = mass.positive * tally->scale.positive;
        double support = positives + mass.negative * tally->scale.negative;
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
