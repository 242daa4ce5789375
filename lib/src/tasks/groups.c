#include "tasks/groups.h"

#include "base/recycler.h"
#include "base/rows.h"
#include "base/slab.h"
#include "tasks/task.h"

/* A group with this many scores gets all threads; smaller ones get one each. */
static constexpr size_t SCORES_TO_SHARE = 1 << 18;

/* A group with fewer would spend much of its time on asking the caller for memory. */
static constexpr size_t SCORES_TO_POOL = 1 << 10;

static constexpr size_t ROWS_PER_PART = 1 << 17;
static constexpr size_t MAX_TASKS = 128;

typedef struct grouping {
    cl_job *job;
    cl_settings settings;
    cutline_data ordered;
    uint32_t *ends; /* of each group's rows */
    cutline_report *reports;
    size_t count, tasks;
} grouping;

typedef struct placing {
    const cutline_data *data;
    size_t parts, stride;
    uint32_t *next; /* for each part and group, with a cache line between parts */
    uint32_t *places;
} placing;

/* Without `places`, this only counts the part's rows in each group. */
static void place_part(void *argument, size_t part)
{
    const placing work = *(const placing *)argument;
    const uint32_t *groups = work.data->groups;
    uint32_t *next = work.next + part * work.stride;
    const cl_range rows = cl_part(work.data->rows, work.parts, part);
    for (size_t row = rows.from; row < rows.to; row++) {
        uint32_t place = next[groups[row]]++;
        if (work.places)
            work.places[row] = place;
    }
}

/* A counting sort, which keeps the order of rows in a group. */
static bool order_rows(cl_arena *arena, const cutline_data *data, grouping *work)
{
    const size_t groups = data->group_count, stride = groups + 64 / sizeof(uint32_t);
    const size_t parts = cl_part_count(data->rows, cl_max(ROWS_PER_PART, 16 * groups));
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    uint32_t *places = cl_take(&scratch, data->rows, sizeof *places);
    placing sort = {data, parts, stride,
                    .next = cl_take_zeroed(arena, parts * stride, sizeof(uint32_t))};
    bool done = cl_run(arena->job, parts, data->rows, place_part, &sort);
    for (size_t group = 0, start = 0; done && group < groups; group++) {
        for (size_t i = group; i < parts * stride; i += stride) {
            size_t rows = sort.next[i];
            sort.next[i] = (uint32_t)start;
            start += rows;
        }
    }
    sort.places = places;
    done = done && cl_run(arena->job, parts, data->rows, place_part, &sort) &&
           cl_reorder_rows(arena, data, places, &work->ordered);
    work->ends = done ? sort.next + (parts - 1) * stride : nullptr;
    return done;
}

static bool has_mass(const cutline_data *data)
{
    for (size_t row = 0; row < data->rows; row++)
        if (cl_mass(data, row) > 0)
            return true;
    return false;
}

static cutline_data rows_of(const grouping *work, size_t group)
{
    return cl_slice_rows(&work->ordered,
                         (cl_range){group ? work->ends[group - 1] : 0, work->ends[group]});
}

static bool report_group(cl_job *job, const grouping *work, const cutline_data *rows, size_t group)
{
    if (!cl_report(job, &work->settings, rows, &work->reports[group]))
        return false;
    if (!has_mass(rows))
        work->reports[group].warnings = CL_WARNING(EMPTY_GROUP) & work->settings.wanted_warnings;
    return true;
}

/* The small ones among them run as a job of their own, with memory that only this thread uses. */
static void report_some_groups(void *argument, size_t task)
{
    const grouping *work = argument;
    const cl_range groups = cl_part(work->count, work->tasks, task);
    CL_SCOPED cl_arena scratch = {.job = work->job};
    cl_recycler recycler = {.arena = &scratch};
    cl_slab slab = {.arena = &work->job->results};
    cl_job keeper = {.runtime = cl_slab_runtime(&slab)};
    cl_job pooled = {.runtime = cl_recycling_runtime(&recycler), .results.job = &keeper};
    for (size_t group = groups.from; group < groups.to; group++) {
        const cutline_data rows = rows_of(work, group);
        const bool small = cl_score_count(&rows) < SCORES_TO_POOL && work->count > work->tasks;
        slab.expected = (groups.to - group) * 2 * sizeof(cutline_class);
        if (cl_score_count(&rows) < SCORES_TO_SHARE &&
            !report_group(small ? &pooled : work->job, work, &rows, group))
            return;
    }
}

bool cl_add_groups(cl_job *job, const cl_settings *settings, const cutline_data *data,
                   cutline_report *report)
{
    if (!data->groups || !CL_WANTS(&settings->options, GROUPS))
        return true;
    size_t count = data->group_count;
    grouping work = {job, *settings, .reports = cl_take(&job->results, count, sizeof *report),
                     count, cl_min(count, MAX_TASKS)};
    work.settings.whole = report;
    report->group_count = count;
    report->groups = work.reports;

    CL_SCOPED cl_arena scratch = {.job = job};
    size_t shared_work = cl_score_count(data) * (1 + settings->options.bootstrap);
    bool done = order_rows(&scratch, data, &work) &&
                cl_run(job, work.tasks, shared_work, report_some_groups, &work);
    for (size_t group = 0; done && group < count; group++) {
        const cutline_data rows = rows_of(&work, group);
        done = cl_score_count(&rows) < SCORES_TO_SHARE || report_group(job, &work, &rows, group);
    }
    return done;
}
