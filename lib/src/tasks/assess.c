#include "tasks/assess.h"

#include "inference/intervals.h"
#include "tally/curves/curve.h"
#include "tally/curves/histogram.h"
#include "tally/curves/net_benefit.h"
#include "tally/decisions/bands.h"
#include "tally/decisions/hull.h"
#include "tally/decisions/row_costs.h"
#include "tally/decisions/targets.h"
#include "tally/gaps.h"
#include "tally/measures/isotonic.h"
#include "tally/measures/logistic.h"
#include "tally/measures/separation.h"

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
    cutline_target_point *points;
    cl_tally hull; /* once something has needed it */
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
    const cl_extra_areas extras = (work->problem->standalone ? CL_PR_TRAPEZOID : 0) |
                                  (tells_of_negatives(work) ? CL_NEGATIVE_PR : 0);
    if (!cl_measure_areas(work->job, tally, extras, (cl_cells){}, &result->areas))
        return false;
    result->positive.auroc = result->areas.roc;
    result->positive.auprc = result->areas.pr;
    if (result->areas.roc < 0.5 - tally->rounding)
        result->positive.warnings |= CL_WARNING(WORSE_THAN_CHANCE);
    return true;
}

static bool find_hull(assessing *work, cl_arena *scratch)
{
    return work->hull.threshold || cl_hull(scratch, work->problem->tally, &work->hull);
}

/* The thresholds of a cut depend on the score below it, which a tally of gaps lacks. */
static bool complete_best_cut(const assessing *work)
{
    cl_tally *tally = work->problem->tally;
    if (tally->detail != CL_GAPS)
        return true;
    const size_t corner = cl_best_cut(&work->hull, &(cl_rule){.options = work->options});
    return cl_find_next_score(work->job, work->problem->rows,
                              corner ? cl_cut_at(tally, work->hull.threshold[corner]) : 0, tally);
}

static bool add_decisions(assessing *work, cl_arena *scratch)
{
    const cutline_options *options = work->options;
    const cl_tally *tally = work->problem->tally;
    cutline_class *entry = &work->result->positive;
    bool fits = work->settings->decision == CL_AT_FITTED_THRESHOLD && isnan(work->threshold);
    if (!fits && !CL_WANTS(options, RECOMMENDED) && !CL_WANTS(options, COST_CURVE))
        return true;
    if (!find_hull(work, scratch) || !complete_best_cut(work))
        return false;
    const cl_tally hull = work->hull;
    if (fits)
        work->threshold = cl_least_cost_threshold(&work->ledger, &hull, options->cost_ratio);
    if (CL_WANTS(options, RECOMMENDED)) {
        work->rule = cl_rule_for(options, tally);
        work->rule.ledger = &work->ledger;
        entry->warnings |= cl_recommend(tally, &hull, &work->rule, &entry->recommended);
    }
    return !CL_WANTS(options, COST_CURVE) ||
           cl_cost_table(work->job, tally, &hull, CL_WANTS(options, COST_THRESHOLDS),
                         &entry->curves.cost);
}

static bool add_calibration(assessing *work, cl_arena *scratch)
{
    const cl_tally *tally = work->problem->tally;
    cutline_class *entry = &work->result->positive;
    const bool losses = CL_WANTS(work->options, LOSSES), fit = CL_WANTS(work->options, CALIBRATION),
               curve = CL_WANTS(work->options, CALIBRATION_CURVE);
    if (!work->settings->probabilities || !(losses || fit || curve))
        return true;
    cl_losses found;
    if (!cl_measure_calibration(work->job, tally, &found,
                                curve ? &entry->curves.calibration : nullptr) ||
        (fit &&
         !(find_hull(work, scratch) && cl_fit_logistic(work->job, tally, &entry->calibration))))
        return false;
    if (losses)
        work->result->losses = found;
    if (fit)
        cl_split_brier(&work->hull, found.brier, &entry->calibration);
    return true;
}

static bool add_curves(const assessing *work)
{
    const cl_tally *tally = work->problem->tally;
    cutline_class *entry = &work->result->positive;
    size_t required_cut =
        cl_cut_at(tally, cl_cutoff_of_recommendation(tally->format, &entry->recommended));
    return cl_tally_curves(work->job, tally, work->options->max_points, required_cut,
                           CL_WANTS(work->options, ROC_CURVE) ? &entry->curves.roc : nullptr,
                           CL_WANTS(work->options, PR_CURVE) ? &entry->curves.pr : nullptr) &&
           (!CL_WANTS(work->options, GAINS_CURVE) ||
            cl_gains_curve(work->job, tally, work->options->max_points, required_cut,
                           &entry->curves.gains));
}

static bool add_score_curves(assessing *work, cl_arena *scratch)
{
    const cutline_options *options = work->options;
    const cl_tally *tally = work->problem->tally;
    cutline_curves *curves = &work->result->positive.curves;
    const double in_use[] = {work->result->positive.recommended.deploy_threshold, work->threshold};
    return (!CL_WANTS(options, HISTOGRAM) ||
            cl_histogram(work->job, tally, options->max_points, in_use, &curves->histogram)) &&
           (!CL_WANTS(options, NET_BENEFIT_CURVE) || !work->settings->probabilities ||
            cl_net_benefit_curve(work->job, tally, options->max_points, &curves->net_benefit)) &&
           (!CL_WANTS(options, ISOTONIC_CURVE) ||
            (find_hull(work, scratch) &&
             cl_isotonic_curve(work->job, tally, &work->hull, options->max_points,
                               &curves->isotonic)));
}

static bool add_separation(assessing *work, cl_arena *scratch)
{
    if (!CL_WANTS(work->options, SEPARATION))
        return true;
    if (!find_hull(work, scratch))
        return false;
    work->result->positive.separation = cl_measure_separation(
        work->problem->tally, &work->hull, work->result->areas.roc, work->options->partial_fpr);
    return true;
}

static bool add_points(assessing *work)
{
    if (!CL_WANTS(work->options, POINTS))
        return true;
    work->result->positive.points = work->points =
        cl_target_points(work->job, &work->ledger, work->options);
    return work->points != nullptr;
}

static bool open_ledger(assessing *work, cl_arena *scratch)
{
    constexpr cutline_parts priced = CUTLINE_PART(METRICS) | CUTLINE_PART(RECOMMENDED) |
                                     CUTLINE_PART(BANDS) | CUTLINE_PART(POINTS);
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
        const size_t cut = cl_cut_at(tally, cl_cutoff_of_recommendation(tally->format, reference));
        work->result->at_reference =
            cl_point(cl_cells_at(tally, cut), reference->point.threshold, work->options);
        cl_set_cost(&work->result->at_reference, &work->ledger, cut);
    }
    return add_areas(work) && add_decisions(work, scratch) && add_bands(work) &&
           add_by_expected_cost(work) && add_calibration(work, scratch) && add_curves(work) &&
           add_score_curves(work, scratch) && add_separation(work, scratch) && add_points(work);
}

static cl_confusion confusion_of(const assessing *work)
{
    const cl_problem *problem = work->problem;
    if (problem->confusion)
        return *problem->confusion;
    const double cutoff = cl_cutoff_of(work->settings->format, work->threshold);
    if (!problem->tally || problem->tally->detail != CL_EVERY_CUT ||
        work->settings->decision == CL_AS_PREDICTED)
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
                              .points = work->points,
                              .as_predicted = settings->decision == CL_AS_PREDICTED,
                              .fitted = settings->decision == CL_AT_FITTED_THRESHOLD};
    return cl_add_intervals(work->job, work->options, settings->z, &sample, &work->result->positive,
                            tells_of_negatives(work) ? &work->result->negative_intervals : nullptr);
}

bool cl_assess(cl_job *job, const cl_settings *settings, const cl_problem *problem,
               cl_assessment *result)
{
    *result = (cl_assessment){
        .positive = {.auroc = NAN,
                     .auprc = NAN,
                     .separation = cl_no_separation(),
                     .calibration = cl_no_calibration_fit(),
                     .recommended = cl_no_recommendation()},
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
