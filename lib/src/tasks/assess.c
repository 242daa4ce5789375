#include "tasks/assess.h"

#include "inference/intervals.h"
#include "tally/bands.h"
#include "tally/curve.h"
#include "tally/hull.h"
#include "tally/row_costs.h"

typedef struct assessing {
    cl_job *job;
    const cl_settings *settings;
    const cutline_options *options;
    const cl_problem *problem;
    cl_assessment *result;
    double threshold; /* of the metrics; NaN for predictions */
    cl_confusion confusion;
    cl_rule rule;
    cl_ledger ledger;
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
        work->threshold = cl_least_cost_threshold(&work->ledger, &hull, options->cost_ratio);
    if (CL_WANTS(options, RECOMMENDED)) {
        work->rule = cl_rule_for(options, tally);
        work->rule.ledger = &work->ledger;
        entry->warnings |= cl_recommend(tally, &hull, &work->rule, &entry->recommended);
    }
    return !CL_WANTS(options, COST_CURVE) ||
           cl_cost_table(work->job, tally, &hull, &entry->curves.cost);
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
    size_t required_cut = cl_cut_at(tally, cl_cutoff_of_recommendation(&entry->recommended));
    return cl_tally_curves(work->job, tally, work->options->max_points, required_cut,
                           CL_WANTS(work->options, ROC_CURVE) ? &entry->curves.roc : nullptr,
                           CL_WANTS(work->options, PR_CURVE) ? &entry->curves.pr : nullptr);
}

static bool open_ledger(assessing *work, cl_arena *scratch)
{
    constexpr cutline_parts priced =
        CUTLINE_PART(METRICS) | CUTLINE_PART(RECOMMENDED) | CUTLINE_PART(BANDS);
    work->ledger = cl_plain_ledger(work->problem->tally, work->options);
    return !(work->options->parts & priced || work->settings->decision == CL_AT_FITTED_THRESHOLD) ||
           cl_enter_cost_columns(scratch, work->problem->rows, &work->ledger);
}

static bool add_bands(const assessing *work)
{
    return !CL_WANTS(work->options, BANDS) ||
           cl_find_bands(work->job, &work->ledger, work->options, &work->result->positive.bands);
}

static bool add_by_expected_cost(const assessing *work)
{
    const cl_tally *tally = work->problem->tally;
    if (!CL_WANTS(work->options, BY_EXPECTED_COST) || !work->settings->probabilities)
        return true;
    cutline_point *point = cl_take(&work->job->results, 1, sizeof *point);
    cl_outcome outcome;
    if (!point || !cl_decide_rows(work->job, work->problem->rows,
                                  tally->format.log_odds ? CL_BY_LOG_ODDS : CL_BY_PROBABILITY,
                                  cl_prices_of(work->options), tally->scale, &outcome))
        return false;
    *point = cl_point(outcome.cells, NAN, work->options);
    point->cost = outcome.cost;
    work->result->positive.by_expected_cost = point;
    return true;
}

static bool assess_scores(assessing *work, cl_arena *scratch)
{
    const cl_problem *problem = work->problem;
    cl_tally *tally = problem->tally;
    tally->scale = cl_scale_to(work->options->prevalence, cl_positives(tally), cl_negatives(tally));
    tally->format = work->settings->format;
    const cutline_recommendation *reference = problem->reference;
    if (!open_ledger(work, scratch))
        return false;
    if (reference && reference->found) {
        const size_t cut = cl_cut_at(tally, cl_cutoff_of_recommendation(reference));
        work->result->at_reference =
            cl_point(cl_cells_at(tally, cut), reference->point.threshold, work->options);
        cl_set_cost(&work->result->at_reference, &work->ledger, cut);
    }
    return add_areas(work) && add_decisions(work, scratch) && add_bands(work) &&
           add_by_expected_cost(work) && add_calibration(work) && add_curves(work);
}

static cl_confusion confusion_of(const assessing *work)
{
    const cl_problem *problem = work->problem;
    if (problem->confusion)
        return *problem->confusion;
    const double cutoff = cl_cutoff_of(work->settings->format, work->threshold);
    if (!problem->tally || work->settings->decision == CL_AS_PREDICTED)
        return cl_count_confusion(problem->rows, cutoff);
    cl_cells mass = cl_unscaled_cells(problem->tally, cl_cut_at(problem->tally, cutoff));
    bool needs_squares = problem->rows->weights && cl_wants_intervals(work->settings);
    return (cl_confusion){mass,
                          needs_squares ? cl_count_confusion(problem->rows, cutoff).squares : mass};
}

static void assess_predictions(assessing *work)
{
    cutline_class *entry = &work->result->positive;
    work->confusion = confusion_of(work);
    cl_cells c = work->confusion.mass;
    cl_scale scale = cl_scale_to(work->options->prevalence, c.tp + c.fn, c.fp + c.tn);
    c = cl_scaled(c, scale.positive, scale.negative);
    entry->metrics = cl_point(c, work->threshold, work->options);
    entry->warnings |= (c.tp + c.fn == 0 ? CL_WARNING(NO_POSITIVES) : 0) |
                       (c.fp + c.tn == 0 ? CL_WARNING(NO_NEGATIVES) : 0) |
                       (c.tp + c.fp == 0 ? CL_WARNING(NONE_CALLED_POSITIVE) : 0) |
                       (c.fn + c.tn == 0 ? CL_WARNING(NONE_CALLED_NEGATIVE) : 0);
}

/* The cells of the metrics cannot tell costs by row. */
static bool add_cost_of_metrics(const assessing *work)
{
    const cl_problem *problem = work->problem;
    cutline_point *metrics = &work->result->positive.metrics;
    if (!cl_has_cost_columns(problem->rows) || !CL_WANTS(work->options, METRICS))
        return true;
    if (work->settings->decision != CL_AS_PREDICTED) {
        const double cutoff = cl_cutoff_of(work->settings->format, work->threshold);
        cl_set_cost(metrics, &work->ledger, cl_cut_at(problem->tally, cutoff));
        return true;
    }
    const cl_cells c = work->confusion.mass;
    cl_outcome outcome;
    if (!cl_decide_rows(work->job, problem->rows, CL_BY_PREDICTION, cl_prices_of(work->options),
                        cl_scale_to(work->options->prevalence, c.tp + c.fn, c.fp + c.tn), &outcome))
        return false;
    metrics->cost = outcome.cost;
    return true;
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

static bool add_intervals(const assessing *work)
{
    const cl_settings *settings = work->settings;
    const cl_sample sample = {work->problem->rows,
                              work->problem->tally,
                              &work->rule,
                              work->confusion,
                              cl_cutoff_of(settings->format, work->threshold),
                              .as_predicted = settings->decision == CL_AS_PREDICTED,
                              .fitted = settings->decision == CL_AT_FITTED_THRESHOLD};
    return cl_add_intervals(work->job, work->options, settings->z, &sample, &work->result->positive,
                            tells_of_negatives(work) ? &work->result->negative_intervals : nullptr);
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
    CL_SCOPED cl_arena scratch = {.job = job};
    if (problem->tally && !assess_scores(&work, &scratch))
        return false;
    if (needs_predictions(&work)) {
        assess_predictions(&work);
    } else {
        result->positive.metrics = cl_undefined_point();
        result->positive.metrics.threshold = work.threshold;
    }
    if (!add_cost_of_metrics(&work))
        return false;
    cl_release(&scratch);
    set_supports(&work);
    return !cl_wants_intervals(settings) || add_intervals(&work);
}
