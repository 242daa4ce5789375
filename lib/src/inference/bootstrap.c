#include "inference/bootstrap.h"

#include "base/warnings.h"
#include "inference/resample.h"
#include "tally/areas.h"

#include <stdlib.h>

typedef enum statistic {
    NEGATIVE_AUPRC,
    AUPRC,
    AUPRC_TRAPEZOID,
    LOW_NEGATIVE_AUPRC,
    LOW_AUPRC,
    LOW_AUPRC_TRAPEZOID,
    NEGATIVE_F1,
    F1,
    NEGATIVE_F_BETA,
    F_BETA,
    THRESHOLD,
    STATISTICS
} statistic;

typedef struct outcome {
    double value[STATISTICS];
    cl_cells out_of_bag;
} outcome;

typedef struct resampling {
    cl_job *job;
    const cutline_options *options;
    const cl_estimands *wanted;
    cl_population population;
    size_t parts;
    outcome *outcomes;
    double *ordered; /* room for one statistic of every outcome */
} resampling;

static double half_a_case(const cl_stratum *stratum, double mass)
{
    return stratum->cases > 0 ? mass / stratum->cases / 2 : 0;
}

/* No resample can put a negative above the highest one seen, though a population does, and where
 * positives are rare that one false alarm outweighs many hits. So the low end of a PR area supposes
 * half a case of the other class ahead of all scores, as Jeffreys' prior would. */
static void add_areas(const resampling *work, const cl_tally *tally, outcome *result)
{
    const cl_stratum *strata = work->population.stratum;
    cl_cells unseen = {.fp = half_a_case(&strata[0], cl_negatives(tally)),
                       .fn = half_a_case(&strata[1], cl_positives(tally))};
    cl_areas seen, low;
    if (!cl_measure_areas(work->job, tally, true, (cl_cells){}, &seen) ||
        !cl_measure_areas(work->job, tally, true, unseen, &low))
        return;
    result->value[NEGATIVE_AUPRC] = seen.negative_pr;
    result->value[AUPRC] = seen.pr;
    result->value[AUPRC_TRAPEZOID] = seen.pr_trapezoid;
    result->value[LOW_NEGATIVE_AUPRC] = low.negative_pr;
    result->value[LOW_AUPRC] = low.pr;
    /* By the same drop, since this curve starts from a precision of 1 whatever comes first. */
    result->value[LOW_AUPRC_TRAPEZOID] = fmax(0, seen.pr_trapezoid - (seen.pr - low.pr));
}

static outcome outcome_of(const resampling *work, cl_resample *resample)
{
    const cl_estimands *wanted = work->wanted;
    cl_tally *tally = &resample->tally;
    tally->scale = cl_scale_to(work->options->prevalence, cl_positives(tally), cl_negatives(tally));
    outcome result = {};
    for (size_t which = 0; which < STATISTICS; which++)
        result.value[which] = NAN;
    if (wanted->areas)
        add_areas(work, tally, &result);
    if (!isnan(wanted->threshold)) {
        cl_cells cells = cl_cells_at(tally, cl_cut_at(tally, wanted->threshold));
        result.value[NEGATIVE_F1] = cl_f_beta(cl_mirrored(cells), 1);
        result.value[F1] = cl_f_beta(cells, 1);
        result.value[NEGATIVE_F_BETA] = cl_f_beta(cl_mirrored(cells), work->options->beta);
        result.value[F_BETA] = cl_f_beta(cells, work->options->beta);
    }
    size_t best = wanted->recommended ? cl_best_cut(tally, wanted->rule) : CL_NO_CUT;
    if (best != CL_NO_CUT) {
        /* A score that was not drawn could not have been chosen. */
        while (best > 0 && tally->tp[best] == tally->tp[best - 1] &&
               tally->fp[best] == tally->fp[best - 1])
            best--;
        result.value[THRESHOLD] = tally->threshold[best];
        result.out_of_bag = cl_out_of_bag(&work->population, resample, best);
    }
    return result;
}

static void resample_part(void *argument, size_t part)
{
    const resampling *work = argument;
    cl_range rounds = cl_part(work->options->bootstrap, work->parts, part);
    cl_arena scratch = {.job = work->job};
    cl_resample resample;
    bool ready = cl_resample_room(&scratch, &work->population, &resample);
    for (size_t round = rounds.from; ready && round < rounds.to && cl_job_alive(work->job);
         round++) {
        cl_draw(&work->population, cl_random_stream(work->options->seed, round), &resample);
        work->outcomes[round] = outcome_of(work, &resample);
    }
    cl_release(&scratch);
}

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Both ends are values that occurred, so those of a threshold are scores. */
static cutline_interval percentiles(const resampling *work, statistic which)
{
    size_t count = 0;
    for (size_t round = 0; round < work->options->bootstrap; round++)
        if (!isnan(work->outcomes[round].value[which]))
            work->ordered[count++] = work->outcomes[round].value[which];
    if (count == 0)
        return (cutline_interval){NAN, NAN};
    qsort(work->ordered, count, sizeof *work->ordered, ascending);
    size_t outside = (size_t)((1 - work->options->confidence) / 2 * (double)(count - 1));
    return (cutline_interval){work->ordered[outside], work->ordered[count - 1 - outside]};
}

static void set_interval(const resampling *work, statistic which, cutline_interval *interval)
{
    cutline_interval found = percentiles(work, which);
    if (found.high - found.low > 1e-14)
        *interval = found;
    else if (!isnan(found.low))
        *work->wanted->warnings |= CL_WARNING(ZERO_WIDTH_INTERVAL);
}

static void set_area_interval(const resampling *work, statistic which, statistic low,
                              cutline_interval *interval)
{
    set_interval(work, which, interval);
    if (work->wanted->areas && !isnan(interval->low))
        interval->low = percentiles(work, low).low;
}

/* The out-of-bag error rates of all resamples together, applied to the whole batch. */
static double holdout_cost(const resampling *work)
{
    cl_cells sum = {}, all = cl_cells_at(work->population.tally, work->population.tally->last);
    for (size_t round = 0; round < work->options->bootstrap; round++)
        sum = cl_added(sum, work->outcomes[round].out_of_bag);
    cl_cells expected = {.fp = all.fp > 0 ? all.fp * cl_fpr(sum) : 0,
                         .fn = all.tp > 0 ? all.tp * cl_fpr(cl_mirrored(sum)) : 0};
    return cl_cost(expected, work->options->cost_ratio);
}

static void summarise(const resampling *work)
{
    const cl_estimands *wanted = work->wanted;
    for (int label = 0; label < 2; label++) {
        cutline_intervals *intervals = wanted->intervals[label];
        if (!intervals)
            continue;
        set_area_interval(work, label ? AUPRC : NEGATIVE_AUPRC,
                          label ? LOW_AUPRC : LOW_NEGATIVE_AUPRC, &intervals->auprc);
        set_interval(work, label ? F1 : NEGATIVE_F1, &intervals->f1);
        set_interval(work, label ? F_BETA : NEGATIVE_F_BETA, &intervals->f_beta);
        if (label)
            set_area_interval(work, AUPRC_TRAPEZOID, LOW_AUPRC_TRAPEZOID,
                              &intervals->auprc_trapezoid);
    }
    if (wanted->recommended) {
        wanted->recommended->stability = percentiles(work, THRESHOLD);
        wanted->recommended->holdout_cost = holdout_cost(work);
    }
}

bool cl_bootstrap(cl_job *job, const cutline_options *options, const cutline_data *data,
                  const cl_tally *tally, const cl_estimands *wanted)
{
    cl_arena scratch = {.job = job};
    resampling work = {job,
                       options,
                       wanted,
                       .parts = cl_part_count(options->bootstrap, 1),
                       .outcomes = cl_take(&scratch, options->bootstrap, sizeof(outcome)),
                       .ordered = cl_take(&scratch, options->bootstrap, sizeof(double))};
    bool done = cl_population_of(&scratch, data, tally, &work.population) &&
                cl_run(job, work.parts, options->bootstrap * tally->last, resample_part, &work);
    if (done)
        summarise(&work);
    cl_release(&scratch);
    return done;
}

/* A prediction is a score of 0 or 1. */
bool cl_bootstrap_predictions(cl_job *job, const cutline_options *options, const cutline_data *data,
                              cl_cells confusion, const cl_estimands *wanted)
{
    const cl_tally tally = {.last = 2,
                            .threshold = (double[]){2, 1, 0},
                            .tp = (double[]){0, confusion.tp, confusion.tp + confusion.fn},
                            .fp = (double[]){0, confusion.fp, confusion.fp + confusion.tn}};
    cl_arena scratch = {.job = job};
    cutline_data scored = *data;
    float *scores = data->weights ? cl_take(&scratch, data->rows, sizeof *scores) : nullptr;
    for (size_t row = 0; scores && row < data->rows; row++)
        scores[row] = data->predictions[row];
    scored.scores = nullptr;
    scored.scores_f32 = scores;
    cl_estimands f_scores = {
        {wanted->intervals[0], wanted->intervals[1]}, wanted->warnings, .threshold = 1};
    bool done = cl_job_alive(job) && cl_bootstrap(job, options, &scored, &tally, &f_scores);
    cl_release(&scratch);
    return done;
}
