#include "tasks/report.h"

#include "base/rows.h"
#include "tally/decisions/recommend.h"
#include "tally/measures/logistic.h"
#include "tally/measures/separation.h"

bool cl_needs_tally(const cl_settings *settings, const cutline_data *data)
{
    /* A sum of weights depends on its order, and the tally's order is the one reported. */
    return cl_has_scores(data) &&
           (settings->options.parts & ~(CL_UNRANKED_PARTS | CUTLINE_PART(WORST)) ||
            settings->options.bootstrap || data->weights || cl_has_cost_columns(data) ||
            settings->decision == CL_AT_FITTED_THRESHOLD);
}

cutline_class *cl_start_report(cl_job *job, const cl_settings *settings, const cutline_data *data,
                               cutline_report *report)
{
    const cutline_average no_average = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, .intervals = nullptr};
    size_t class_count = data->task == CUTLINE_BINARY ? 2 : data->classes;
    cutline_class *classes = cl_take(&job->results, class_count, sizeof *classes);
    *report = (cutline_report){
        .task = data->task,
        .rows = data->rows,
        .scored = cl_has_scores(data),
        .positives = NAN,
        .negatives = NAN,
        .prevalence = NAN,
        .auroc = NAN,
        .auprc = NAN,
        .auprc_trapezoid = NAN,
        .ece = NAN,
        .log_loss = NAN,
        .brier = NAN,
        .auroc_ovo = NAN,
        .metrics = cl_undefined_point(),
        .top_k_accuracy = NAN,
        .kappa_quadratic = NAN,
        .hamming_loss = NAN,
        .jaccard = NAN,
        .separation = cl_no_separation(),
        .calibration = cl_no_calibration_fit(),
        .recommended = cl_no_recommendation(),
        .class_count = class_count,
        .classes = classes,
        .macro = no_average,
        .micro = no_average,
        .weighted = no_average,
        .confidence = settings->options.confidence,
    };
    if (report->scored && !settings->probabilities)
        report->warnings |= CL_WARNING(NOT_PROBABILITIES);
    if (settings->decision == CL_AT_FITTED_THRESHOLD)
        report->warnings |= CL_WARNING(THRESHOLD_FITTED);
    return classes;
}

/* The groups take their threshold from here. */
static void keep_only_threshold(cutline_point *point)
{
    double threshold = point->threshold;
    *point = cl_undefined_point();
    point->threshold = threshold;
}

void cl_drop_unwanted(const cl_settings *settings, cutline_class *classes, cutline_report *report)
{
    report->warnings &= settings->wanted_warnings;
    for (size_t k = 0; k < report->class_count; k++)
        classes[k].warnings &= settings->wanted_warnings;
    if (CL_WANTS(&settings->options, METRICS))
        return;
    keep_only_threshold(&report->metrics);
    for (size_t k = 0; k < report->class_count; k++)
        keep_only_threshold(&classes[k].metrics);
}

const double *cl_normalized_confusion(cl_job *job, const double *counts, size_t size)
{
    double *normalized = cl_take(&job->results, size * size, sizeof *normalized);
    if (!normalized)
        return nullptr;
    for (size_t first = 0; first < size * size; first += size) {
        double support = 0;
        for (size_t cell = first; cell < first + size; cell++)
            support += counts[cell];
        for (size_t cell = first; cell < first + size; cell++)
            normalized[cell] = cl_ratio(counts[cell], support);
    }
    return normalized;
}

bool cl_set_confusion_matrix(cl_job *job, const double *counts, cutline_report *report)
{
    report->confusion = counts;
    report->confusion_normalized = cl_normalized_confusion(job, counts, report->class_count);
    return report->confusion_normalized != nullptr;
}
