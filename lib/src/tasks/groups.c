#include "tasks/groups.h"

#include "base/rows.h"
#include "tasks/task.h"

/* A group with this many scores gets all threads; smaller ones get one each. */
constexpr size_t SCORES_TO_SHARE = 1 << 18;

constexpr size_t ROWS_PER_PART = 1 << 17;

typedef struct grouping {
    cl_job *job;
    cl_settings settings;
    cutline_data ordered;
    uint32_t *ends; /* of each group's rows */
    cutline_report *reports;
    bool large_turn;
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

static void report_group(void *argument, size_t group)
{
    const grouping *work = argument;
    cl_range rows = {group ? work->ends[group - 1] : 0, work->ends[group]};
    const cutline_data slice = cl_slice_rows(&work->ordered, rows);
    if ((cl_score_count(&slice) >= SCORES_TO_SHARE) == work->large_turn &&
        cl_report(work->job, &work->settings, &slice, &work->reports[group]) && !has_mass(&slice))
        work->reports[group].warnings = CL_WARNING(EMPTY_GROUP) & work->settings.wanted_warnings;
}

bool cl_add_groups(cl_job *job, const cl_settings *settings, const cutline_data *data,
                   cutline_report *report)
{
    if (!data->groups || !CL_WANTS(&settings->options, GROUPS))
        return true;
    size_t count = data->group_count;
    grouping work = {job, *settings, .reports = cl_take(&job->results, count, sizeof *report)};
    work.settings.whole = report;
    report->group_count = count;
    report->groups = work.reports;

    CL_SCOPED cl_arena scratch = {.job = job};
    size_t shared_work = cl_score_count(data) * (1 + settings->options.bootstrap);
    bool done =
        order_rows(&scratch, data, &work) && cl_run(job, count, shared_work, report_group, &work);
    work.large_turn = true;
    done = done && cl_run(job, count, 0, report_group, &work);
    return done;
}
