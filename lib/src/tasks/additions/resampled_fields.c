#include "tasks/additions/resampled_fields.h"

#include "base/recycler.h"
#include "base/rows.h"
#include "inference/draws.h"
#include "tasks/by_task.h"
#include "tasks/many_classes/micro_average.h"

typedef struct resampling {
    cl_job *job;
    cl_row_urn urn;
    cl_prepared *models;
    const cutline_field *fields;
    size_t model_count, field_count;
} resampling;

typedef struct workspace {
    int64_t *draws;
    double *counts;
    cl_recycler memory;
} workspace;

double cl_field_value(const cutline_report *report, const cutline_field *field)
{
    const void *holder = report;
    if (field->holder == CUTLINE_IN_CLASS)
        holder = field->index < report->class_count ? &report->classes[field->index] : nullptr;
    if (field->holder == CUTLINE_IN_POINT)
        holder = report->points && report->points[field->index].found
                     ? &report->points[field->index]
                     : nullptr;
    return holder ? *(const double *)((const char *)holder + field->offset) : NAN;
}

static bool rank_class(cl_arena *arena, const cutline_data *data, size_t k, cl_ranking *ranking)
{
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    double *scores = cl_take(&scratch, data->rows, sizeof *scores);
    for (size_t row = 0; scores && row < data->rows; row++)
        scores[row] = cl_score(data, row * cl_score_width(data) + k);
    return scores && cl_rank(arena, &(cutline_data){.rows = data->rows, .scores = scores}, ranking);
}

/* Asks a model for the fields' parts alone, and sorts its scores for all resamples at once. */
static bool narrow(cl_arena *arena, cutline_parts parts, cl_prepared *model)
{
    cl_settings *settings = &model->settings;
    cutline_data *data = &model->rows;
    settings->options.parts = parts & ~CL_INTERVAL_PARTS;
    settings->options.bootstrap = 0;
    settings->options.parts = cl_parts_to_compute(&settings->options, cl_has_scores(data));
    data->clusters = nullptr;
    if (cl_needs_tally(settings, data)) {
        cl_ranking *rankings = cl_take(arena, cl_score_width(data), sizeof *rankings);
        for (size_t k = 0; k < cl_score_width(data); k++)
            if (!rankings || !rank_class(arena, data, k, &rankings[k]))
                return false;
        settings->rankings = rankings;
    }
    if (data->task == CUTLINE_BINARY || !CL_WANTS(&settings->options, MICRO_AREAS) ||
        !cl_micro_average_sorts(&settings->options, data))
        return true;
    cl_ranking *ranking = cl_take(arena, 1, sizeof *ranking);
    const cutline_data all = {
        .rows = cl_score_count(data), .scores = data->scores, .scores_f32 = data->scores_f32};
    settings->micro_ranking = ranking;
    return ranking && cl_rank(arena, &all, ranking);
}

static void *new_workspace(const void *argument, cl_arena *arena)
{
    const resampling *work = argument;
    workspace *room = cl_take(arena, 1, sizeof *room);
    if (room)
        *room = (workspace){cl_take(arena, work->urn.urn.units, sizeof(int64_t)),
                            cl_take(arena, work->urn.data->rows, sizeof(double)),
                            {.arena = arena}};
    return cl_job_alive(arena->job) ? room : nullptr;
}

/* A resample's report is the result of a job of its own, so that it can be freed at once. */
static void read_fields(const resampling *work, const cl_prepared *model, workspace *room,
                        double *values)
{
    cl_job job = {.runtime = cl_recycling_runtime(&room->memory), .results.job = &job};
    cutline_data rows = model->rows;
    rows.counts = room->counts;
    cutline_report report;
    if (cl_report_by_task(&job, &model->settings, &rows, &report))
        for (size_t i = 0; i < work->field_count; i++)
            values[i] = cl_field_value(&report, &work->fields[i]);
    cl_release(&job.results);
}

static void estimate(const void *argument, void *space, cl_random random, double *values)
{
    const resampling *work = argument;
    workspace *room = space;
    cl_draw_rows(&work->urn, random, room->draws, room->counts);
    for (size_t m = 0; m < work->model_count; m++)
        read_fields(work, &work->models[m], room, values + m * work->field_count);
}

bool cl_resample_fields(cl_arena *arena, const cutline_options *options, const cl_prepared *models,
                        size_t model_count, const cutline_field *fields, size_t field_count,
                        cl_resampled_fields *result)
{
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    resampling work = {arena->job, .models = cl_take(&scratch, model_count, sizeof *models), fields,
                       model_count, field_count};
    if (!work.models || !cl_row_urn_of(&scratch, &models->rows, &work.urn))
        return false;
    cutline_parts parts = 0;
    for (size_t i = 0; i < field_count; i++)
        parts |= fields[i].parts;
    for (size_t m = 0; m < model_count; m++) {
        work.models[m] = models[m];
        if (!narrow(&scratch, parts, &work.models[m]))
            return false;
    }
    const cl_estimator estimator = {&work, model_count * field_count,
                                    model_count * cl_score_count(&models->rows), new_workspace,
                                    estimate};
    result->units = work.urn.effective_units;
    return cl_replicate(arena, options, &estimator, &result->replicates);
}
