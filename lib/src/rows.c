#include "rows.h"

#include <math.h>
#include <string.h>

static inline void copy_rows(char *to, const char *from, const uint32_t *rows, size_t count,
                             size_t row_size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * row_size, from + rows[i] * row_size, row_size);
}

static const void *selected(cl_arena *arena, const void *column, const uint32_t *rows, size_t count,
                            size_t row_size)
{
    char *copy = column ? cl_take(arena, count, row_size) : NULL;
    if (!copy)
        return NULL;
    /* With a constant size, each memcpy is one move. */
    if (row_size == sizeof(cutline_label))
        copy_rows(copy, column, rows, count, sizeof(cutline_label));
    else if (row_size == sizeof(float))
        copy_rows(copy, column, rows, count, sizeof(float));
    else if (row_size == sizeof(double))
        copy_rows(copy, column, rows, count, sizeof(double));
    else
        copy_rows(copy, column, rows, count, row_size);
    return copy;
}

bool cl_select_rows(cl_arena *arena, const cutline_data *data, const uint32_t *rows, size_t count,
                    cutline_data *subset)
{
    size_t label_size = cl_label_width(data) * sizeof(cutline_label);
    size_t width = cl_score_width(data);
    *subset = (cutline_data){
        .task = data->task,
        .rows = count,
        .classes = data->classes,
        .labels = selected(arena, data->labels, rows, count, label_size),
        .predictions = selected(arena, data->predictions, rows, count, label_size),
        .scores = selected(arena, data->scores, rows, count, width * sizeof(double)),
        .scores_f32 = selected(arena, data->scores_f32, rows, count, width * sizeof(float)),
        .weights = selected(arena, data->weights, rows, count, sizeof(double)),
        .counts = selected(arena, data->counts, rows, count, sizeof(double)),
    };
    return cl_job_alive(arena->job);
}

typedef struct transformation {
    const cutline_data *data;
    double *out;
} transformation;

static void sigmoid_part(void *argument, size_t part)
{
    const transformation *work = argument;
    cl_range cells = cl_part(cl_score_count(work->data), cl_row_parts(work->data), part);
    for (size_t cell = cells.from; cell < cells.to; cell++)
        work->out[cell] = 1 / (1 + exp(-cl_score(work->data, cell)));
}

static void softmax_part(void *argument, size_t part)
{
    const transformation *work = argument;
    size_t width = work->data->classes;
    cl_range rows = cl_part(work->data->rows, cl_row_parts(work->data), part);
    for (size_t row = rows.from; row < rows.to; row++) {
        double *out = work->out + row * width;
        double highest = -INFINITY, sum = 0;
        for (size_t k = 0; k < width; k++) {
            out[k] = cl_score(work->data, row * width + k);
            highest = out[k] > highest ? out[k] : highest;
        }
        for (size_t k = 0; k < width; k++) {
            out[k] = exp(out[k] - highest);
            sum += out[k];
        }
        for (size_t k = 0; k < width; k++)
            out[k] /= sum;
    }
}

bool cl_transform_scores(cl_arena *arena, cutline_transform transform, cutline_data *data)
{
    if (transform == CUTLINE_TRANSFORM_NONE)
        return true;
    size_t count = cl_score_count(data);
    transformation work = {data, cl_take(arena, count, sizeof(double))};
    cl_task *task = transform == CUTLINE_TRANSFORM_SOFTMAX ? softmax_part : sigmoid_part;
    if (!work.out || !cl_run(arena->job, cl_row_parts(data), count, task, &work))
        return false;
    data->scores = work.out;
    data->scores_f32 = NULL;
    return true;
}
