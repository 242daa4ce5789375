#include "tasks/by_task.h"

#include "tasks/binary.h"
#include "tasks/many_classes/multiclass.h"
#include "tasks/many_classes/multilabel.h"
#include "tasks/tally_choice.h"

bool cl_report_by_task(cl_job *job, const cl_settings *settings, const cutline_data *data,
                       cutline_report *report)
{
    if (data->task == CUTLINE_MULTICLASS)
        return cl_report_multiclass(job, settings, data, report);
    if (data->task == CUTLINE_MULTILABEL)
        return cl_report_multilabel(job, settings, data, report);
    if (!cl_needs_tally(settings, data))
        return cl_report_binary(job, settings, data, nullptr, report);

    CL_SCOPED cl_arena scratch = {.job = job};
    cl_tally tally;
    return cl_tally_for(&scratch, settings, settings->rankings, data, true, &tally) &&
           cl_report_binary(job, settings, data, &tally, report);
}
