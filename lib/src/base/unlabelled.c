#include "base/unlabelled.h"

#include "base/rows.h"

bool cl_lacks_labels(const cutline_data *data)
{
    const size_t cells = data->rows * cl_label_width(data);
    cutline_label highest = 0; /* with no early exit, so that it becomes vector code */
    for (size_t cell = 0; cell < cells; cell++)
        highest = data->labels[cell] > highest ? data->labels[cell] : highest;
    return highest == CUTLINE_NO_LABEL;
}

bool cl_hide_unlabelled(cl_arena *arena, cutline_data *data)
{
    cutline_label *labels = cl_take(arena, data->rows, sizeof *labels);
    double *counts = cl_take(arena, data->rows, sizeof *counts);
    if (!labels || !counts)
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        const bool known = data->labels[row] != CUTLINE_NO_LABEL;
        labels[row] = known ? data->labels[row] : 0;
        counts[row] = known ? cl_cases(data, row) : 0;
    }
    data->labels = labels;
    data->counts = counts;
    return true;
}

bool cl_mark_label(cl_arena *arena, cutline_label marked, cutline_data *data)
{
    cutline_label *labels = cl_take(arena, data->rows, sizeof *labels);
    if (!labels)
        return false;
    for (size_t row = 0; row < data->rows; row++)
        labels[row] = data->labels[row] == marked;
    data->labels = labels;
    return true;
}
