#include "tasks/binary.h"

#include "tally/decisions/recommend.h"
#include "tally/measures/logistic.h"
#include "tally/measures/separation.h"
#include "tasks/assess.h"
#include "tasks/many_classes/averages.h"

static void set_classes(const cl_assessment *found, const cutline_options *options,
                        cutline_class classes[2])
{
    const cutline_class *positive = &found->positive;
    cl_cells mirror = cl_mirrored(cl_cells_of(&positive->metrics));
    classes[1] = (cutline_class){.support = positive->support,
                                 .metrics = positive->metrics,
                                 .auroc = positive->auroc,
                                 .auprc = positive->auprc,
                                 .separation = cl_no_separation(),
                                 .calibration = cl_no_calibration_fit(),
                                 .recommended = cl_no_recommendation(),
                                 .intervals = positive->intervals};
    classes[0] = classes[1];
    classes[0].support = found->negatives;
    classes[0].metrics = cl_point(mirror, positive->metrics.threshold, options);
    classes[0].metrics.cost = positive->metrics.cost;
    classes[0].auprc = found->areas.negative_pr;
    classes[0].intervals = found->negative_intervals;
}

static bool add_confusion_matrix(cl_job *job, cutline_report *report)
{
    double *matrix = cl_take(&job->results, 4, sizeof *matrix);
    if (!matrix)
        return false;
    matrix[0] = report->metrics.tn;
    matrix[1] = report->metrics.fp;
    matrix[2] = report->metrics.fn;
    matrix[3] = report->metrics.tp;
    return cl_set_confusion_matrix(job, matrix, report);
}

bool cl_report_binary(cl_job *job, const cl_settings *settings, const cutline_data *data,
                      cl_tally *tally, cutline_report *report)
{
    const cutline_report *whole = settings->whole;
    cl_settings own = *settings;
    if (whole)
        own.options.threshold = whole->metrics.threshold;
    const cl_problem problem = {.rows = data,
                                .tally = tally,
                                .reference = whole && CL_WANTS(&own.options, AT_RECOMMENDED)
                                                 ? &whole->recommended
                                                 : nullptr,
                                .standalone = true};
    cutline_class *classes = cl_start_report(job, settings, data, report);
    cutline_point *at_recommended = whole && CL_WANTS(&own.options, AT_RECOMMENDED)
                                        ? cl_take(&job->results, 1, sizeof *at_recommended)
                                        : nullptr;
    cl_assessment found;
    if (!classes || !cl_job_alive(job) || !cl_assess(job, &own, &problem, &found))
        return false;

    set_classes(&found, &own.options, classes);
    report->positives = classes[1].support;
    report->negatives = classes[0].support;
    report->prevalence = cl_ratio(report->positives, report->positives + report->negatives);
    report->auroc = found.areas.roc;
    report->auprc = found.areas.pr;
    report->auprc_trapezoid = found.areas.pr_trapezoid;
    report->log_loss = found.losses.log_loss;
    report->brier = found.losses.brier;
    report->ece = found.losses.ece;
    report->metrics = found.positive.metrics;
    report->recommended = found.positive.recommended;
    report->bands = found.positive.bands;
    report->by_expected_cost = found.positive.by_expected_cost;
    report->separation = found.positive.separation;
    report->calibration = found.positive.calibration;
    report->points = found.positive.points;
    report->curves = found.positive.curves;
    report->intervals = found.positive.intervals;
    report->warnings |= found.positive.warnings;
    if (at_recommended)
        *at_recommended = found.at_reference;
    report->at_recommended = at_recommended;
    cl_average_rates(classes, &own.options, report);
    cl_drop_unwanted(settings, classes, report);
    return !CL_WANTS(&own.options, METRICS) || add_confusion_matrix(job, report);
}
