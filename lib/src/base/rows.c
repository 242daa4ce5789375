#include "base/rows.h"

#include <string.h>

typedef struct moving {
    const uint32_t *places;
    size_t rows, parts, row_size;
    const char *from;
    char *to;
} moving;

static inline void move_rows(moving work, size_t part, size_t row_size)
{
    cl_range rows = cl_part(work.rows, work.parts, part);
    for (size_t row = rows.from; row < rows.to; row++)
        memcpy(work.to + work.places[row] * row_size, work.from + row * row_size, row_size);
}

/* With a constant size, each memcpy is one instruction. */
static void move_part(void *argument, size_t part)
{
    const moving *work = argument;
    if (work->row_size == sizeof(cutline_label))
        move_rows(*work, part, sizeof(cutline_label));
    else if (work->row_size == sizeof(float))
        move_rows(*work, part, sizeof(float));
    else if (work->row_size == sizeof(double))
        move_rows(*work, part, sizeof(double));
    else
        move_rows(*work, part, work->row_size);
}

static const void *moved(cl_arena *arena, moving work, const void *column, size_t row_size)
{
    if (!column)
        return nullptr;
    work.from = column;
    work.row_size = row_size;
    work.to = cl_take(arena, work.rows, row_size);
    cl_run(arena->job, work.parts, work.rows, move_part, &work);
    return work.to;
}

bool cl_reorder_rows(cl_arena *arena, const cutline_data *data, const uint32_t *places,
                     cutline_data *reordered)
{
    const moving work = {places, data->rows, .parts = cl_part_count(data->rows, 1 << 17)};
    size_t label_size = cl_label_width(data) * sizeof(cutline_label), width = cl_score_width(data);
    *reordered = (cutline_data){.task = data->task, .rows = data->rows, .classes = data->classes};
    reordered->labels = moved(arena, work, data->labels, label_size);
    reordered->predictions = moved(arena, work, data->predictions, label_size);
    reordered->scores = moved(arena, work, data->scores, width * sizeof(double));
    reordered->scores_f32 = moved(arena, work, data->scores_f32, width * sizeof(float));
    reordered->weights = moved(arena, work, data->weights, sizeof(double));
    reordered->counts = moved(arena, work, data->counts, sizeof(double));
    reordered->miss_costs = moved(arena, work, data->miss_costs, sizeof(double));
    reordered->false_alarm_costs = moved(arena, work, data->false_alarm_costs, sizeof(double));
    reordered->hit_costs = moved(arena, work, data->hit_costs, sizeof(double));
    reordered->clusters = moved(arena, work, data->clusters, sizeof(uint32_t));
    return cl_job_alive(arena->job);
}

typedef struct negating {
    const cutline_data *data;
    double *wide;
    float *narrow;
} negating;

static void negate_part(void *argument, size_t part)
{
    const negating work = *(const negating *)argument;
    const cutline_data data = *work.data;
    const cl_range cells = cl_part(cl_score_count(&data), cl_row_parts(&data), part);
    for (size_t cell = cells.from; data.scores && cell < cells.to; cell++)
        work.wide[cell] = -data.scores[cell];
    for (size_t cell = cells.from; data.scores_f32 && cell < cells.to; cell++)
        work.narrow[cell] = -data.scores_f32[cell];
}

bool cl_negate_scores(cl_arena *arena, cutline_data *data)
{
    const size_t count = cl_score_count(data);
    negating work = {data, data->scores ? cl_take(arena, count, sizeof(double)) : nullptr,
                     data->scores ? nullptr : cl_take(arena, count, sizeof(float))};
    if (!cl_run(arena->job, cl_row_parts(data), count, negate_part, &work))
        return false;
    data->scores = work.wide;
    data->scores_f32 = work.narrow;
    return true;
}

cutline_data cl_slice_rows(const cutline_data *data, cl_range rows)
{
    size_t label = rows.from * cl_label_width(data), score = rows.from * cl_score_width(data);
    return (cutline_data){
        .task = data->task,
        .rows = rows.to - rows.from,
        .classes = data->classes,
        .labels = data->labels + label,
        .predictions = data->predictions ? data->predictions + label : nullptr,
        .scores = data->scores ? data->scores + score : nullptr,
        .scores_f32 = data->scores_f32 ? data->scores_f32 + score : nullptr,
        .weights = data->weights ? data->weights + rows.from : nullptr,
        .counts = data->counts ? data->counts + rows.from : nullptr,
        .miss_costs = data->miss_costs ? data->miss_costs + rows.from : nullptr,
        .false_alarm_costs =
            data->false_alarm_costs ? data->false_alarm_costs + rows.from : nullptr,
        .hit_costs = data->hit_costs ? data->hit_costs + rows.from : nullptr,
        .clusters = data->clusters ? data->clusters + rows.from : nullptr,
    };
}
