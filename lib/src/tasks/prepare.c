#include "tasks/prepare.h"

#include "base/clusters.h"
#include "base/distribution.h"
#include "base/rows.h"
#include "base/softmax.h"
#include "tasks/additions/drift.h"
#include "tasks/checks/check.h"

static bool passes(cl_job *job, cutline_error found, cutline_status status, cutline_error *error)
{
    if (found.message) {
        job->status = status;
        if (error)
            *error = found;
    }
    return job->status == CUTLINE_OK;
}

static void settle_decision_rule(const cutline_data *data, cl_score_kind kind,
                                 cl_settings *settings)
{
    cutline_options *options = &settings->options;
    if (!isnan(options->threshold) || options->thresholds) {
        settings->decision = CL_AT_THRESHOLD;
    } else if (data->predictions || data->task == CUTLINE_MULTICLASS) {
        settings->decision = CL_AS_PREDICTED;
    } else if (settings->probabilities || settings->format.log_odds) {
        settings->decision = CL_AT_THRESHOLD;
        options->threshold = 0.5;
    } else if (kind == CL_MARGINS) {
        settings->decision = CL_AT_THRESHOLD;
        options->threshold = 0;
    } else {
        settings->decision = CL_AT_FITTED_THRESHOLD;
    }
}

bool cl_prepare(cl_arena *arena, cutline_data *data, const cutline_options *options,
                cl_settings *settings, cutline_error *error)
{
    cl_job *job = arena->job;
    *settings = (cl_settings){.options = options ? *options : cutline_default_options()};
    cutline_options *chosen = &settings->options;
    bool implies_float32 = data->scores_f32 && data->score_type == CUTLINE_FLOAT64;
    settings->format = (cl_score_format){chosen->transform != CUTLINE_TRANSFORM_NONE,
                                         implies_float32 ? CUTLINE_FLOAT32 : data->score_type,
                                         chosen->direction == CUTLINE_LOWER};
    cl_score_kind kind = CL_OTHER_SCORES;
    if (!passes(job, cl_check_shape(data), CUTLINE_INVALID_DATA, error) ||
        !passes(job, cl_check_options(chosen, data), CUTLINE_INVALID_OPTION, error) ||
        !passes(job, cl_check_reference(settings, data), CUTLINE_INVALID_OPTION, error) ||
        !passes(job, cl_check_values(job, data, &kind), CUTLINE_INVALID_DATA, error) ||
        (chosen->transform == CUTLINE_TRANSFORM_SOFTMAX && !cl_softmax_log_odds(arena, data)) ||
        (settings->format.negated && !cl_negate_scores(arena, data)))
        return false;

    settings->probabilities =
        !settings->format.negated && (settings->format.log_odds || kind == CL_PROBABILITIES);
    settings->unlabelled_rows = data->partly_labelled && data->task != CUTLINE_MULTILABEL;
    cl_settle_prices(chosen, data);
    settle_decision_rule(data, kind, settings);
    if (chosen->bootstrap && isnan(chosen->confidence))
        chosen->confidence = CL_USUAL_CONFIDENCE;
    settings->wanted_warnings = cl_warnings_concerning(chosen->parts);
    for (size_t i = 0; i < chosen->test_count; i++)
        chosen->parts |= chosen->tests[i].parts;
    chosen->parts = cl_parts_to_compute(chosen, cl_has_scores(data));
    if (!CL_WANTS(chosen, BOOTSTRAP))
        chosen->bootstrap = 0;
    settings->z = cl_wants_intervals(settings) ? cl_two_sided_z(chosen->confidence) : NAN;
    return cl_number_clusters(arena, data);
}

cutline_status cl_finish(cl_job *job, void **result, cutline_error *error)
{
    cutline_status status = job ? job->status : CUTLINE_OUT_OF_MEMORY;
    if (status != CUTLINE_OK) {
        cl_job_free(*result);
        *result = nullptr;
    }
    if (error && status == CUTLINE_OUT_OF_MEMORY)
        *error = cl_fault(nullptr, "out of memory");
    if (error && status == CUTLINE_CANCELLED)
        *error = cl_fault(nullptr, "cancelled");
    return status;
}
