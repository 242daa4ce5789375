/* A resample holds only the kinds of case that the sample did. Where errors are rare, the sample
 * often has none of some kind, and plain percentiles then miss the truth. So each resample gains a
 * part of an unseen case in each class, of the random size that Jeffreys' prior gives it: a wrong
 * one for an interval's low end, and a right one for its high end. */
#include "inference/bootstrap.h"

#include "base/distribution.h"
#include "base/warnings.h"
#include "inference/obuchowski.h"
#include "inference/point_intervals.h"
#include "inference/replicates.h"
#include "inference/resample.h"
#include "tally/measures/areas.h"

/* Each of the first takes two places, for its low end and its high end. */
typedef enum statistic : size_t {
    AUPRC = 0,
    AUPRC_TRAPEZOID = 2,
    F1 = 4,
    F_BETA = 6,
    NEGATIVE_AUPRC = 8,
    NEGATIVE_F1 = 10,
    NEGATIVE_F_BETA = 12,
    THRESHOLD = 14,
    OUT_OF_BAG_TP = 15,
    OUT_OF_BAG_FP = 16,
    OUT_OF_BAG_FN = 17,
    OUT_OF_BAG_TN = 18,
    POINTS = 19 /* CL_POINT_STATISTICS for each */
} statistic;

typedef struct resampling {
    cl_job *job;
    const cutline_options *options;
    const cl_estimands *wanted;
    cl_population population;
    double cutoff; /* of the wanted threshold */
    size_t points;
} resampling;

/* The unseen cases' shares of their classes. */
typedef struct unseen {
    double negative, positive;
} unseen;

static cl_shift wrongly_called(unseen shares)
{
    return (cl_shift){.tp = shares.positive, .tn = shares.negative};
}

static cl_shift rightly_called(unseen shares)
{
    return (cl_shift){.fn = shares.positive, .fp = shares.negative};
}

static double draw_unseen_share(const cl_stratum *stratum, cl_random *random)
{
    double size = cl_random_half_gamma(random);
    return stratum->cases > 0 ? size / (stratum->effective_cases + size) : 0;
}

static double half_a_case(const cl_stratum *stratum, double mass)
{
    return stratum->cases > 0 ? mass / stratum->effective_cases / 2 : 0;
}

static double mixed(double value, double share, double other)
{
    return value + share * (other - value);
}

/* A PR area is a mean of precisions. That of an unseen positive is the prevalence if it is ranked
 * last, and 1 if it is first. */
static void set_area(double ends[2], double area, double lowered, double prevalence,
                     const cl_stratum *own, double unseen_share)
{
    ends[0] = mixed(lowered, half_a_case(own, 1), fmin(prevalence, lowered));
    ends[1] = mixed(area, unseen_share, 1);
}

/* An unseen negative that is ranked first lowers every precision, the more so the rarer the
 * positives are. At a random size it would make the low ends needlessly low, so here each unseen
 * error has its mean size. */
static void estimate_areas(const resampling *work, const cl_tally *tally, unseen shares,
                           double *values)
{
    const cl_stratum *negatives = &work->population.stratum[0], *positives = negatives + 1;
    const cl_cells ahead = {.fp = half_a_case(negatives, cl_negatives(tally)),
                            .fn = half_a_case(positives, cl_positives(tally))};
    const cl_extra_areas extras =
        CL_PR_TRAPEZOID | (work->wanted->intervals[0] ? CL_NEGATIVE_PR : 0);
    cl_areas seen, lowered;
    if (!cl_measure_areas(work->job, tally, extras, (cl_cells){}, &seen) ||
        !cl_measure_areas(work->job, tally, extras, ahead, &lowered))
        return;
    double prevalence = cl_precision(cl_cells_at(tally, tally->last));
    set_area(values + NEGATIVE_AUPRC, seen.negative_pr, lowered.negative_pr, 1 - prevalence,
             negatives, shares.negative);
    /* By the same drop, since this curve starts from a precision of 1 whatever comes first. */
    double lowered_trapezoid = cl_clamp(seen.pr_trapezoid - (seen.pr - lowered.pr), 0, 1);
    set_area(values + AUPRC_TRAPEZOID, seen.pr_trapezoid, lowered_trapezoid, prevalence, positives,
             shares.positive);
    /* Each positive raises its own precision, so over few of them average precision runs high. */
    if (round(positives->effective_cases) < CL_ENOUGH_CASES && lowered.pr_trapezoid < lowered.pr)
        lowered.pr = lowered.pr_trapezoid;
    set_area(values + AUPRC, seen.pr, lowered.pr, prevalence, positives, shares.positive);
}

static void estimate_f_scores(const resampling *work, cl_cells c, unseen shares, double *values)
{
    const double beta = work->options->beta;
    const cl_cells ends[2] = {cl_shifted(c, wrongly_called(shares)),
                              cl_shifted(c, rightly_called(shares))};
    for (size_t end = 0; end < 2; end++) {
        values[F1 + end] = cl_f_beta(ends[end], 1);
        values[F_BETA + end] = cl_f_beta(ends[end], beta);
        values[NEGATIVE_F1 + end] = cl_f_beta(cl_mirrored(ends[end]), 1);
        values[NEGATIVE_F_BETA + end] = cl_f_beta(cl_mirrored(ends[end]), beta);
    }
}

static void estimate_recommendation(const resampling *work, const cl_resample *resample,
                                    double *values)
{
    const cl_tally *tally = &resample->tally;
    size_t best = cl_best_cut(tally, work->wanted->rule);
    if (best == CL_NO_CUT)
        return;
    /* A score that was not drawn could not have been chosen. */
    while (best > 0 &&
           cl_same_cells(cl_unscaled_cells(tally, best), cl_unscaled_cells(tally, best - 1)))
        best--;
    cl_cells out_of_bag = cl_out_of_bag(&work->population, resample, best);
    values[THRESHOLD] = cl_threshold_at(tally, best);
    values[OUT_OF_BAG_TP] = out_of_bag.tp;
    values[OUT_OF_BAG_FP] = out_of_bag.fp;
    values[OUT_OF_BAG_FN] = out_of_bag.fn;
    values[OUT_OF_BAG_TN] = out_of_bag.tn;
}

/* A resample has as many cases of each class as the sample, but a new sample would not, and
 * precision and alerts move with that. Clusters are drawn whatever their class. */
static cl_scale draw_balance(const resampling *work, const cl_tally *tally, cl_random *random)
{
    const cl_stratum *strata = work->population.stratum;
    const double negatives = strata[0].cases, positives = strata[1].cases;
    if (!isnan(work->options->prevalence) || work->population.clusters || negatives == 0 ||
        positives == 0)
        return tally->scale;
    const double cases = negatives + positives;
    const double drawn =
        cl_clamp(cl_random_binomial(random, cases, positives / cases), 1, cases - 1);
    return (cl_scale){drawn / positives, (cases - drawn) / negatives};
}

static void estimate_points(const resampling *work, cl_tally tally, unseen shares,
                            cl_random *random, double *values)
{
    tally.scale = draw_balance(work, &tally, random);
    const cl_shift ends[2] = {wrongly_called(shares), rightly_called(shares)};
    for (size_t i = 0; i < work->points; i++)
        if (work->wanted->points[i].found)
            cl_estimate_point(&tally, ends, work->options->at[i], work->options,
                              values + POINTS + i * CL_POINT_STATISTICS);
}

static void *new_resample(const void *argument, cl_arena *arena)
{
    const resampling *work = argument;
    cl_resample *resample = cl_take(arena, 1, sizeof *resample);
    return resample && cl_resample_room(arena, &work->population, resample) ? resample : nullptr;
}

static void estimate(const void *argument, void *workspace, cl_random random, double *values)
{
    const resampling *work = argument;
    const cl_estimands *wanted = work->wanted;
    cl_resample *resample = workspace;
    cl_tally *tally = &resample->tally;
    cl_draw(&work->population, &random, resample);
    tally->scale = cl_scale_to(work->options->prevalence, cl_positives(tally), cl_negatives(tally));
    unseen shares;
    shares.negative = draw_unseen_share(&work->population.stratum[0], &random);
    shares.positive = draw_unseen_share(&work->population.stratum[1], &random);
    if (wanted->areas)
        estimate_areas(work, tally, shares, values);
    if (!isnan(wanted->threshold))
        estimate_f_scores(work, cl_cells_at(tally, cl_cut_at(tally, work->cutoff)), shares, values);
    if (wanted->recommended)
        estimate_recommendation(work, resample, values);
    if (work->points > 0)
        estimate_points(work, *tally, shares, &random, values);
}

/* Leaves `interval` alone where the statistic was not estimated. */
static void set_interval(const resampling *work, const cl_replicates *replicates, statistic which,
                         cutline_interval *interval)
{
    cutline_interval found =
        cl_percentiles(replicates, work->options->confidence, which, which + 1);
    if (found.high - found.low > 1e-14)
        *interval = found;
    else if (!isnan(found.low))
        *work->wanted->warnings |= CL_WARNING(ZERO_WIDTH_INTERVAL);
}

/* The out-of-bag error rates of all resamples together, applied to the whole batch. */
static double holdout_cost(const resampling *work, const cl_replicates *replicates)
{
    const cl_cells sum = {
        cl_replicate_sum(replicates, OUT_OF_BAG_TP), cl_replicate_sum(replicates, OUT_OF_BAG_FP),
        cl_replicate_sum(replicates, OUT_OF_BAG_FN), cl_replicate_sum(replicates, OUT_OF_BAG_TN)};
    const cl_cells all = cl_cells_at(work->population.tally, work->population.tally->last);
    cl_cells expected = {.tp = all.tp > 0 ? all.tp * cl_recall(sum) : 0,
                         .fp = all.fp > 0 ? all.fp * cl_fpr(sum) : 0,
                         .fn = all.tp > 0 ? all.tp * cl_fpr(cl_mirrored(sum)) : 0};
    return cl_priced(expected, cl_prices_of(work->options));
}

static void summarise(const resampling *work, const cl_replicates *replicates)
{
    const cl_estimands *wanted = work->wanted;
    cutline_intervals *negative = wanted->intervals[0], *positive = wanted->intervals[1];
    set_interval(work, replicates, AUPRC, &positive->auprc);
    set_interval(work, replicates, AUPRC_TRAPEZOID, &positive->auprc_trapezoid);
    set_interval(work, replicates, F1, &positive->f1);
    set_interval(work, replicates, F_BETA, &positive->f_beta);
    if (negative) {
        set_interval(work, replicates, NEGATIVE_AUPRC, &negative->auprc);
        set_interval(work, replicates, NEGATIVE_F1, &negative->f1);
        set_interval(work, replicates, NEGATIVE_F_BETA, &negative->f_beta);
    }
    if (wanted->recommended) {
        wanted->recommended->stability =
            cl_percentiles(replicates, work->options->confidence, THRESHOLD, THRESHOLD);
        wanted->recommended->holdout_cost = holdout_cost(work, replicates);
    }
}

static bool summarise_points(const resampling *work, const cl_replicates *replicates)
{
    for (size_t i = 0; i < work->points; i++) {
        cutline_target_point *own = &work->wanted->points[i];
        if (!own->found)
            continue;
        cutline_point_intervals *intervals = cl_take(&work->job->results, 1, sizeof *intervals);
        if (!intervals)
            return false;
        *intervals = cl_point_intervals(replicates, POINTS + i * CL_POINT_STATISTICS,
                                        work->options->confidence, &own->point);
        own->intervals = intervals;
    }
    return true;
}

/* An unseen case is as large as one of the independent cases that the rows are worth. */
static bool allow_for_clusters(resampling *work, const cutline_data *data)
{
    cl_cluster_spread spread;
    if (!cl_spread_of_tally(work->job, data, work->population.tally,
                            cl_two_sided_z(work->options->confidence), &spread))
        return false;
    for (size_t label = 0; label < 2; label++)
        work->population.stratum[label].effective_cases = spread.cases[label];
    return true;
}

bool cl_bootstrap(cl_job *job, const cutline_options *options, const cutline_data *data,
                  const cl_tally *tally, const cl_estimands *wanted)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    resampling work = {job, options, .wanted = wanted,
                       .cutoff = cl_cutoff_of(tally->format, wanted->threshold),
                       .points = wanted->points ? options->at_count : 0};
    if (!cl_population_of(&scratch, data, tally, &work.population) ||
        (data->clusters && !allow_for_clusters(&work, data)))
        return false;
    const cl_stratum *strata = work.population.stratum;
    const cl_estimator estimator = {&work, POINTS + work.points * CL_POINT_STATISTICS,
                                    strata[0].units + strata[1].units, new_resample, estimate};
    cl_replicates replicates;
    if (!cl_replicate(&scratch, options, &estimator, &replicates))
        return false;
    summarise(&work, &replicates);
    return summarise_points(&work, &replicates);
}

/* A prediction is a score of 0 or 1. */
bool cl_bootstrap_predictions(cl_job *job, const cutline_options *options, const cutline_data *data,
                              cl_cells confusion, const cl_estimands *wanted)
{
    const cl_tally tally = {.last = 2,
                            .threshold = (double[]){2, 1, 0},
                            .tp = (double[]){0, confusion.tp, confusion.tp + confusion.fn},
                            .fp = (double[]){0, confusion.fp, confusion.fp + confusion.tn}};
    CL_SCOPED cl_arena scratch = {.job = job};
    cutline_data scored = *data;
    float *scores =
        data->weights || data->clusters ? cl_take(&scratch, data->rows, sizeof *scores) : nullptr;
    for (size_t row = 0; scores && row < data->rows; row++)
        scores[row] = data->predictions[row];
    scored.scores = nullptr;
    scored.scores_f32 = scores;
    cl_estimands f_scores = {
        {wanted->intervals[0], wanted->intervals[1]}, wanted->warnings, .threshold = 1};
    return cl_job_alive(job) && cl_bootstrap(job, options, &scored, &tally, &f_scores);
}
