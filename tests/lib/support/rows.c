#include "rows.h"

#include <string.h>

size_t label_width(const cutline_data *data)
{
    return data->task == CUTLINE_MULTILABEL ? data->classes : 1;
}

size_t score_width(const cutline_data *data)
{
    return data->task == CUTLINE_BINARY ? 1 : data->classes;
}

double row_mass(const cutline_data *data, size_t row)
{
    return (data->weights ? data->weights[row] : 1) * (data->counts ? data->counts[row] : 1);
}

bool is_marked(const cutline_data *data, const cutline_label *marks, size_t row, size_t k)
{
    return data->task == CUTLINE_MULTICLASS ? marks[row] == k : marks[row * label_width(data) + k];
}

static const void *pick(const void *column, size_t row_size, const size_t *rows, size_t count)
{
    if (!column)
        return nullptr;
    char *picked = scratch(count, row_size);
    for (size_t i = 0; i < count; i++)
        memcpy(picked + i * row_size, (const char *)column + rows[i] * row_size, row_size);
    return picked;
}

cutline_data pick_rows(const cutline_data *data, const size_t *rows, size_t count)
{
    size_t label_size = label_width(data) * sizeof(cutline_label);
    cutline_data picked = *data;
    picked.rows = count;
    picked.labels = pick(data->labels, label_size, rows, count);
    picked.predictions = pick(data->predictions, label_size, rows, count);
    picked.scores = pick(data->scores, score_width(data) * sizeof(double), rows, count);
    picked.weights = pick(data->weights, sizeof(double), rows, count);
    picked.counts = pick(data->counts, sizeof(double), rows, count);
    picked.groups = pick(data->groups, sizeof(uint32_t), rows, count);
    return picked;
}

cutline_data repeat_rows(const cutline_data *data, const double *times)
{
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++)
        count += (size_t)times[row];
    size_t *rows = SCRATCH(size_t, count), *next = rows;
    for (size_t row = 0; row < data->rows; row++)
        for (size_t copy = 0; copy < (size_t)times[row]; copy++)
            *next++ = row;
    return pick_rows(data, rows, count);
}

cutline_data rows_of_group(const cutline_data *data, uint32_t group)
{
    double *times = SCRATCH(double, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        times[row] = data->groups[row] == group;
    cutline_data alone = repeat_rows(data, times);
    alone.groups = nullptr;
    alone.group_count = 0;
    return alone;
}

double *scaled(const double *column, size_t count, double factor)
{
    double *result = SCRATCH(double, count);
    for (size_t i = 0; i < count; i++)
        result[i] = (column ? column[i] : 1) * factor;
    return result;
}
