/* The public functions for one evaluation. */
#include "base/unlabelled.h"
#include "tasks/additions/worst.h"
#include "tasks/checks/check.h"
#include "tasks/groups.h"
#include "tasks/prepare.h"
#include "tasks/task.h"

#include <stdcountof.h>

static constexpr size_t SPARE_BYTES = 16 << 10;

const char *cutline_version()
{
    return CUTLINE_VERSION;
}

static bool add_worst_of_labelled(cl_job *job, const cl_settings *settings, cutline_data rows,
                                  cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    const bool hides = report->rows_unlabelled > 0 && settings->options.worst > 0;
    return (!hides || cl_hide_unlabelled(&scratch, &rows)) &&
           cl_add_worst(job, settings, &rows, report);
}

cutline_status cutline_evaluate(const cutline_data *data, const cutline_options *options,
                                const cutline_runtime *runtime, cutline_report **report,
                                cutline_error *error)
{
    if (options && options->test_count > 0) {
        if (error)
            *error = cl_fault("tests", "apply only to a comparison");
        *report = nullptr;
        return CUTLINE_INVALID_OPTION;
    }
    void *result = nullptr;
    cl_job *job = cl_job_start(runtime, sizeof **report, &result);
    max_align_t spare[SPARE_BYTES / sizeof(max_align_t)];
    if (job) {
        job->spare = spare;
        job->spare_count = countof(spare);
    }
    cl_arena scratch = {.job = job};
    cutline_data rows = *data;
    cl_settings settings;
    if (job && cl_prepare(&scratch, &rows, options, &settings, error) &&
        cl_report(job, &settings, &rows, result) &&
        add_worst_of_labelled(job, &settings, rows, result))
        cl_add_groups(job, &settings, &rows, result);
    cl_release(&scratch);
    if (job)
        job->spare = nullptr;
    cutline_status status = cl_finish(job, &result, error);
    *report = result;
    return status;
}

void cutline_report_free(cutline_report *report)
{
    cl_job_free(report);
}
