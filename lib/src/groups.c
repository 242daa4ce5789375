/* A report for each group: its rows are copied out and evaluated like any others. */
#include "report.h"
#include "rows.h"

/* A group with this many scores gets all threads; smaller ones get one each. */
enum { SCORES_TO_SHARE = 1 << 18 };

typedef struct grouping {
    cl_job *job;
    const cutline_data *data;
    cl_settings settings;
    uint32_t *rows;  /* group by group */
    uint32_t *first; /* where each group's start, and where the last one's end */
    cutline_report *reports;
    bool large_turn;
} grouping;

static void sort_rows(const grouping *work)
{
    const cutline_data *data = work->data;
    for (size_t row = 0; row < data->rows; row++)
        work->first[data->groups[row]]++;
    for (size_t group = 1; group <= data->group_count; group++)
        work->first[group] += work->first[group - 1];
    for (size_t row = data->rows; row-- > 0;)
        work->rows[--work->first[data->groups[row]]] = (uint32_t)row;
}

static bool has_mass(const cutline_data *data)
{
    for (size_t row = 0; row < data->rows; row++)
        if (cl_mass(data, row) > 0)
            return true;
    return false;
}

static void report_group(void *argument, size_t group)
{
    const grouping *work = argument;
    size_t count = work->first[group + 1] - work->first[group];
    if ((count * cl_score_width(work->data) >= SCORES_TO_SHARE) != work->large_turn)
        return;
    cl_arena scratch = {.job = work->job};
    cutline_data subset;
    if (cl_select_rows(&scratch, work->data, work->rows + work->first[group], count, &subset) &&
        cl_report(work->job, &work->settings, &subset, &work->reports[group]) && !has_mass(&subset))
        work->reports[group].warnings = CL_WARNING(EMPTY_GROUP);
    cl_release(&scratch);
}

bool cl_add_groups(cl_job *job, const cl_settings *settings, const cutline_data *data,
                   cutline_report *report)
{
    if (!data->groups)
        return true;
    size_t count = data->group_count;
    cl_arena scratch = {.job = job};
    grouping work = {job,
                     data,
                     *settings,
                     .rows = cl_take(&scratch, data->rows, sizeof(uint32_t)),
                     .first = cl_take_zeroed(&scratch, count + 1, sizeof(uint32_t)),
                     .reports = cl_take(&job->results, count, sizeof(cutline_report))};
    work.settings.whole = report;
    bool done = work.rows && work.first && work.reports;
    if (done) {
        sort_rows(&work);
        cl_run(job, count, cl_score_count(data) * (1 + settings->options.bootstrap), report_group,
               &work);
        work.large_turn = true;
        done = cl_run(job, count, 0, report_group, &work);
    }
    cl_release(&scratch);
    report->group_count = count;
    report->groups = work.reports;
    return done;
}
