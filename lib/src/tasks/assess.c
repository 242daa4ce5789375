#include "tasks/assess.h"

#include "inference/bootstrap.h"
#include "inference/delong.h"
#include "inference/wilson.h"
#include "tally/curve.h"
#include "tally/hull.h"

constexpr double ENOUGH_CASES = 50;

typedef struct assessing {
    cl_job *job;
    const cl_settings *settings;
    const cutline_options *options;
    const cl_problem *problem;
    cl_assessment *result;
    double threshold; /* of the metrics; NaN for predictions */
    cl_confusion confusion;
    cl_scale scale;
    cl_rule rule;
} assessing;

static bool tells_of_negatives(const assessing *work)
{
    return work->problem->standalone && CL_WANTS(work->options, CLASSES);
}

static bool add_areas(const assessing *work)
{
    const cl_tally *tally = work->problem->tally;
    cl_assessment *result = work->result;
    if (!CL_WANTS(work->options, AREAS))
        return true;
    if (!cl_measure_areas(work->job, tally, tells_of_negatives(work), (cl_cells){}, &result->areas))
        return false;
    result->positive.auroc = result->areas.roc;
    result->positive.auprc = result->areas.pr;
    if (result->areas.roc < 0.5 - tally->rounding)
        result->positive.warnings |= CL_WARNING(WORSE_THAN_CHANCE);
    return true;
}

/* All that needs the hull. */
static bool add_decisions(assessing *work, cl_arena *scratch)
{
    const cutline_options *options = work->options;
    const cl_tally *tally = work->problem->tally;
    cutline_class *entry = &work->result->positive;
    bool fits = work->settings->decision == CL_AT_FITTED_THRESHOLD && isnan(work->threshold);
    if (!fits && !CL_WANTS(options, RECOMMENDED) && !CL_WANTS(options, COST_CURVE))
        return true;
    cl_tally hull;
    if (!cl_hull(scratch, tally, &hull))
        return false;
    if (fits)
        work->threshold = cl_least_cost_threshold(&hull, options->cost_ratio);
    if (CL_WANTS(options, RECOMMENDED)) {
        work->rule = cl_rule_for(options, tally);
        entry->warnings |= cl_recommend(tally, &hull, &work->rule, &entry->recommended);
    }
    return !CL_WANTS(options, COST_CURVE) || cl_cost_table(work->job, &hull, &entry->curves.cost);
}

static bool add_calibration(const assessing *work)
{
    bool losses = CL_WANTS(work->options, LOSSES),
         curve = CL_WANTS(work->options, CALIBRATION_CURVE);
    if (!work->settings->probabilities || !(losses || curve))
        return true;
    return cl_measure_calibration(work->job, work->problem->tally,
                                  losses ? &work->result->losses : &(cl_losses){},
                                  curve ? &work->result->positive.curves.calibration : nullptr);
}

static bool add_curves(const assessing *work)
{
    const cl_tally *tally = work->problem->tally;
    cutline_class *entry = &work->result->positive;
    size_t required_cut = cl_cut_at(tally, entry->recommended.point.threshold);
    return cl_tally_curves(work->job, tally, work->options->max_points, required_cut,
                           CL_WANTS(work->options, ROC_CURVE) ? &entry->curves.roc : nullptr,
                           CL_WANTS(work->options, PR_CURVE) ? &entry->curves.pr : nullptr);
}

static bool assess_scores(assessing *work, cl_arena *scratch)
{
    const cl_problem *problem = work->problem;
    cl_tally *tally = problem->tally;
    tally->scale = cl_scale_to(work->options->prevalence, cl_positives(tally), cl_negatives(tally));
    if (!isnan(problem->reference))
        work->result->at_reference =
            cl_point(cl_cells_at(tally, cl_cut_at(tally, problem->reference)), problem->reference,
                     work->options);
    return add_areas(work) && add_decisions(work, scratch) && add_calibration(work) &&
           add_curves(work);
}

static cl_confusion confusion_of(const assessing *work)
{
    const cl_problem *problem = work->problem;
    if (problem->confusion)
        return *problem->confusion;
    if (!problem->tally || work->settings->decision == CL_AS_PREDICTED)
        return cl_count_confusion(problem->rows, work->threshold);
    cl_cells mass = cl_unscaled_cells(problem->tally, cl_cut_at(problem->tally, work->threshold));
    bool needs_squares = problem->rows->weights && cl_wants_intervals(work->settings);
    return (cl_confusion){
        mass, needs_squares ? cl_count_confusion(problem->rows, work->threshold).squares : mass};
}

static void assess_predictions(assessing *work)
{
    cutline_class *entry = &work->result->positive;
    work->confusion = confusion_of(work);
    cl_cells c = work->confusion.mass;
    work->scale = cl_scale_to(work->options->prevalence, c.tp + c.fn, c.fp + c.tn);
    c = cl_scaled(c, work->scale.positive, work->scale.negative);
    entry->metrics = cl_point(c, work->threshold, work->options);
    entry->warnings |= (c.tp + c.fn == 0 ? CL_WARNING(NO_POSITIVES) : 0) |
                       (c.fp + c.tn == 0 ? CL_WARNING(NO_NEGATIVES) : 0) |
                       (c.tp + c.fp == 0 ? CL_WARNING(NONE_CALLED_POSITIVE) : 0) |
                       (c.fn + c.tn == 0 ? CL_WARNING(NONE_CALLED_NEGATIVE) : 0);
}

/* Where a class is absent, the predictions tell whether it is unused. */
static bool needs_predictions(const assessing *work)
{
    const cl_tally *tally = work->problem->tally;
    return !tally || CL_WANTS(work->options, METRICS) || cl_wants_intervals(work->settings) ||
           cl_positives(tally) == 0 || cl_negatives(tally) == 0;
}

static void set_supports(const assessing *work)
{
    const cl_tally *tally = work->problem->tally;
    const cl_cells c = work->confusion.mass;
    double positives = tally ? cl_positives(tally) : c.tp + c.fn;
    double negatives = tally ? cl_negatives(tally) : c.fp + c.tn;
    cl_scale scale = cl_scale_to(work->options->prevalence, positives, negatives);
    work->result->positive.support = positives * scale.positive;
    work->result->negatives = negatives * scale.negative;
}

static bool has_few_cases(cl_confusion confusion)
{
    cl_cells m = confusion.mass, q = confusion.squares;
    return round(fmin(cl_effective_cases((cl_sums){m.tp + m.fn, q.tp + q.fn}),
                      cl_effective_cases((cl_sums){m.fp + m.tn, q.fp + q.tn}))) < ENOUGH_CASES;
}

static void add_wilson(const assessing *work, cutline_intervals *const intervals[2])
{
    bool rescaled = !isnan(work->options->prevalence);
    cl_confusion mirror = {cl_mirrored(work->confusion.mass), cl_mirrored(work->confusion.squares)};
    cl_scale mirror_scale = {work->scale.negative, work->scale.positive};
    cl_set_proportions(intervals[1], work->confusion, rescaled ? &work->scale : nullptr,
                       work->settings->z);
    if (intervals[0])
        cl_set_proportions(intervals[0], mirror, rescaled ? &mirror_scale : nullptr,
                           work->settings->z);
}

static bool add_delong(const assessing *work, cutline_intervals *const intervals[2])
{
    cutline_class *entry = &work->result->positive;
    double variance;
    if (!cl_auroc_variance(work->job, work->problem->rows, work->problem->tally, entry->auroc,
                           &variance))
        return false;
    intervals[1]->auroc = cl_normal_interval(entry->auroc, variance, work->settings->z, 0);
    intervals[1]->auroc_delong = intervals[1]->auroc;
    if (intervals[0])
        intervals[0]->auroc = intervals[0]->auroc_delong = intervals[1]->auroc;
    if (!isnan(entry->auroc) && !(variance > 0))
        entry->warnings |= CL_WARNING(ZERO_WIDTH_INTERVAL);
    return true;
}

static bool add_bootstrap(const assessing *work, cutline_intervals *const intervals[2])
{
    const cl_problem *problem = work->problem;
    cutline_class *entry = &work->result->positive;
    bool metrics = CL_WANTS(work->options, METRICS);
    const cl_estimands wanted = {
        .intervals = {intervals[0], intervals[1]},
        .warnings = &entry->warnings,
        .areas = CL_WANTS(work->options, AREAS),
        .threshold = metrics && work->settings->decision == CL_AT_THRESHOLD ? work->threshold : NAN,
        .rule = &work->rule,
        .recommended = entry->recommended.found ? &entry->recommended : nullptr,
    };
    if (problem->tally && (wanted.areas || !isnan(wanted.threshold) || wanted.recommended) &&
        !cl_bootstrap(work->job, work->options, problem->rows, problem->tally, &wanted))
        return false;
    return !metrics || work->settings->decision != CL_AS_PREDICTED ||
           cl_bootstrap_predictions(work->job, work->options, problem->rows, work->confusion.mass,
                                    &wanted);
}

static bool add_intervals(const assessing *work)
{
    const cutline_options *options = work->options;
    cutline_intervals *const intervals[2] = {tells_of_negatives(work) ? cl_new_intervals(work->job)
                                                                      : nullptr,
                                             cl_new_intervals(work->job)};
    if (!cl_job_alive(work->job))
        return false;
    work->result->negative_intervals = intervals[0];
    work->result->positive.intervals = intervals[1];
    bool closed_form = CL_WANTS(options, INTERVALS),
         delong = closed_form && CL_WANTS(options, AREAS);
    if ((delong || options->bootstrap) && has_few_cases(work->confusion))
        work->result->positive.warnings |= CL_WARNING(FEW_CASES);
    if (closed_form && CL_WANTS(options, METRICS) &&
        work->settings->decision != CL_AT_FITTED_THRESHOLD)
        add_wilson(work, intervals);
    return (!delong || add_delong(work, intervals)) &&
           (!options->bootstrap || add_bootstrap(work, intervals));
}

bool cl_assess(cl_job *job, const cl_settings *settings, const cl_problem *problem,
               cl_assessment *result)
{
    *result = (cl_assessment){
        .positive = {.auroc = NAN, .auprc = NAN, .recommended = cl_no_recommendation()},
        .areas = {NAN, NAN, NAN, NAN},
        .losses = {NAN, NAN, NAN},
        .at_reference = cl_undefined_point(),
    };
    assessing work = {job,     settings, &settings->options,
                      problem, result,   .threshold = settings->options.threshold};
    cl_arena scratch = {.job = job};
    bool done = !problem->tally || assess_scores(&work, &scratch);
    cl_release(&scratch);
    if (!done)
        return false;
    if (needs_predictions(&work)) {
        assess_predictions(&work);
    } else {
        result->positive.metrics = cl_undefined_point();
        result->positive.metrics.threshold = work.threshold;
    }
    set_supports(&work);
    return !cl_wants_intervals(settings) || add_intervals(&work);
}
