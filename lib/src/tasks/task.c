#include "tasks/task.h"

#include "base/clusters.h"
#include "tasks/additions/alerts.h"
#include "tasks/additions/average_intervals.h"
#include "tasks/additions/drift.h"
#include "tasks/by_task.h"

static bool report_labelled(cl_job *job, const cl_settings *settings, const cutline_data *data,
                            cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    cutline_data rows = *data;
    if (!cl_wants_intervals(settings))
        rows.clusters = nullptr;
    /* A part of the batch has only some of its clusters. */
    return (!settings->whole || cl_number_clusters(&scratch, &rows)) &&
           cl_report_by_task(job, settings, &rows, report) &&
           cl_add_average_intervals(job, settings, &rows, report);
}

bool cl_report(cl_job *job, const cl_settings *settings, const cutline_data *data,
               cutline_report *report)
{
    return (settings->unlabelled_rows
                ? cl_report_partly_labelled(job, settings, data, report_labelled, report)
                : report_labelled(job, settings, data, report)) &&
           cl_add_drift(job, settings, data, report);
}
