/* The public functions for one evaluation. */
#include "tasks/report.h"

const char *cutline_version()
{
    return CUTLINE_VERSION;
}

cutline_options cutline_default_options()
{
    return (cutline_options){
        .cost_ratio = 1,
        .prevalence = NAN,
        .threshold = NAN,
        .beta = 1,
        .min_recall = NAN,
        .min_precision = NAN,
        .max_fpr = NAN,
        .max_alert_rate = NAN,
        .assurance = NAN,
        .confidence = NAN,
        .max_points = 256,
        .class_curves = true,
    };
}

cutline_status cutline_evaluate(const cutline_data *data, const cutline_options *options,
                                const cutline_runtime *runtime, cutline_report **report,
                                cutline_error *error)
{
    void *result = nullptr;
    cl_job *job = cl_job_start(runtime, sizeof **report, &result);
    cl_arena scratch = {.job = job};
    cutline_data rows = *data;
    cl_settings settings;
    if (job && cl_prepare(&scratch, &rows, options, &settings, error) &&
        cl_report(job, &settings, &rows, result))
        cl_add_groups(job, &settings, &rows, result);
    cl_release(&scratch);
    cutline_status status = cl_finish(job, &result, error);
    *report = result;
    return status;
}

void cutline_report_free(cutline_report *report)
{
    cl_job_free(report);
}

const char *cutline_warning_code(cutline_warning warning)
{
    switch (warning) {
#define X(name, code, message)                                                                     \
    case CUTLINE_WARN_##name:                                                                      \
        return code;
        CUTLINE_WARNINGS(X)
#undef X
    default:
        return nullptr;
    }
}

const char *cutline_warning_message(cutline_warning warning)
{
    switch (warning) {
#define X(name, code, message)                                                                     \
    case CUTLINE_WARN_##name:                                                                      \
        return message;
        CUTLINE_WARNINGS(X)
#undef X
    default:
        return nullptr;
    }
}
